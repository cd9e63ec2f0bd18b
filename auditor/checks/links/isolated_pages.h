#ifndef PARALLAX_AUDITOR_CHECKS_LINKS_ISOLATED_PAGES_H_
#define PARALLAX_AUDITOR_CHECKS_LINKS_ISOLATED_PAGES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Pages that links do not join well to the rest of the site.
std::vector<Check> IsolatedPageChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_LINKS_ISOLATED_PAGES_H_
