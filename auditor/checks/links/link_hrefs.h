#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_LINK_HREFS_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_LINK_HREFS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Links that are judged by what their target turned out to be: fragments, nofollow and slips.
std::vector<Check> LinkHrefChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_LINK_HREFS_H_
