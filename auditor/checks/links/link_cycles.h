#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_LINK_CYCLES_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_LINK_CYCLES_H_

#include <functional>

#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/storage/key_groups.h"

namespace parallax::auditor {

// Finds the groups of pages that reach one another by internal links and redirects, without leaving
// the pages that `is_inside` accepts. Each such page goes into `groups`, under one key for its
// group.
IncrementalTask FindLinkCycles(SiteAuditContext& site, std::function<bool(UrlId)> is_inside,
                               KeyGroups& groups);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_LINK_CYCLES_H_
