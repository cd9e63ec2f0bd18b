#ifndef PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_ENTRIES_H_
#define PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_ENTRIES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether a site has a sitemap, and which hosts and repeats its files list.
std::vector<Check> SitemapEntryChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SITEMAP_SITEMAP_ENTRIES_H_
