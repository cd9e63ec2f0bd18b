#ifndef PARALLAX_AUDITOR_CHECKS_RESOURCES_BROKEN_RESOURCES_H_
#define PARALLAX_AUDITOR_CHECKS_RESOURCES_BROKEN_RESOURCES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Resources that do not load, or not as what they are named as.
std::vector<Check> BrokenResourceChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_RESOURCES_BROKEN_RESOURCES_H_
