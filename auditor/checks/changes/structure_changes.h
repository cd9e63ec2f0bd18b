#ifndef PARALLAX_AUDITOR_CHECKS_CHANGES_STRUCTURE_CHANGES_H_
#define PARALLAX_AUDITOR_CHECKS_CHANGES_STRUCTURE_CHANGES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Changes in a site's redirects, links, noindex and sitemaps since the earlier crawl.
std::vector<Check> StructureChangeChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CHANGES_STRUCTURE_CHANGES_H_
