#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_LINK_TARGETS_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_LINK_TARGETS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Links that lead nowhere, and pages that links hardly lead to.
std::vector<Check> LinkGraphChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_LINK_TARGETS_H_
