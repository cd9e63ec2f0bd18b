#ifndef PARALLAX_AUDITOR_CHECKS_RESOURCES_RESOURCE_ACCESS_H_
#define PARALLAX_AUDITOR_CHECKS_RESOURCES_RESOURCE_ACCESS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Resources that crawlers or visitors are not let in to.
std::vector<Check> ResourceAccessChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_RESOURCES_RESOURCE_ACCESS_H_
