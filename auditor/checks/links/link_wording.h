#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_LINK_WORDING_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_LINK_WORDING_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// How a page's internal links are written: their texts, schemes and parameters.
std::vector<Check> LinkWordingChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_LINK_WORDING_H_
