#ifndef PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_COVERAGE_H_
#define PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_COVERAGE_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What the sitemaps list, against what the crawl found.
std::vector<Check> SitemapCoverageChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_COVERAGE_H_
