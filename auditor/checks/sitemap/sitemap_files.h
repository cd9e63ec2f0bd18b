#ifndef PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_FILES_H_
#define PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_FILES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether each sitemap file can be read and keeps to the limits.
std::vector<Check> SitemapFileChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_FILES_H_
