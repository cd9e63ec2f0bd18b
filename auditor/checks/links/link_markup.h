#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_LINK_MARKUP_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_LINK_MARKUP_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// How a page writes its links.
std::vector<Check> LinkMarkupChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_LINK_MARKUP_H_
