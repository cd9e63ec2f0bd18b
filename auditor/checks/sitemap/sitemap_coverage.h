#ifndef PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_COVERAGE_H_
#define PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_COVERAGE_H_

#include <vector>

#include "auditor/engine/check.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// The sitemaps against what the crawl found. After `SurveyLinks`.
std::vector<Check> SitemapCoverageChecks();
IncrementalTask JudgeSitemaps(SiteAuditContext& site);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_COVERAGE_H_
