#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_LINK_TARGETS_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_LINK_TARGETS_H_

#include <vector>

#include "auditor/engine/check.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// Links that lead nowhere, and pages that links hardly lead to. After `SurveyLinks`.
std::vector<Check> LinkGraphChecks();
std::vector<Check> RedirectedLinkChecks();
IncrementalTask JudgeLinks(SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_LINK_TARGETS_H_
