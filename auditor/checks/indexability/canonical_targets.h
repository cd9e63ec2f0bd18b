#ifndef PARALLAX_AUDITOR_CHECKS_INDEXABILITY_CANONICAL_TARGETS_H_
#define PARALLAX_AUDITOR_CHECKS_INDEXABILITY_CANONICAL_TARGETS_H_

#include <vector>

#include "auditor/engine/check.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// Whether what a page names as its canonical and as its preview image can be used. It also
// judges redirects by script, which are no fault where they lead to a 404.
std::vector<Check> CanonicalTargetChecks();
std::vector<Check> OgImageChecks();
IncrementalTask JudgeTargets(SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_INDEXABILITY_CANONICAL_TARGETS_H_
