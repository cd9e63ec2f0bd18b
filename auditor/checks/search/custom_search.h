#ifndef PARALLAX_AUDITOR_CHECKS_SEARCH_CUSTOM_SEARCH_H_
#define PARALLAX_AUDITOR_CHECKS_SEARCH_CUSTOM_SEARCH_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// The user's own patterns.
std::vector<Check> CustomSearchChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SEARCH_CUSTOM_SEARCH_H_
