#ifndef PARALLAX_AUDITOR_CHECKS_CHANGES_CHANGES_H_
#define PARALLAX_AUDITOR_CHECKS_CHANGES_CHANGES_H_

#include <vector>

#include "auditor/engine/check.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// What has got worse since the earlier crawl. After `SurveyLinks`.
std::vector<Check> CrawlChangeChecks();
IncrementalTask JudgeChanges(SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CHANGES_CHANGES_H_
