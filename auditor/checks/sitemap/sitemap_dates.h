#ifndef PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_DATES_H_
#define PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_DATES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether the dates in sitemaps can be read and believed.
std::vector<Check> SitemapDateChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_DATES_H_
