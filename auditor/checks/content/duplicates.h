#ifndef PARALLAX_AUDITOR_CHECKS_CONTENT_DUPLICATES_H_
#define PARALLAX_AUDITOR_CHECKS_CONTENT_DUPLICATES_H_

#include <vector>

#include "auditor/engine/check.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// Pages with the same title, description or text. After `FindClusters`.
std::vector<Check> DuplicateChecks();
IncrementalTask JudgeDuplicates(SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CONTENT_DUPLICATES_H_
