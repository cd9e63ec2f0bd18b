#ifndef PARALLAX_AUDITOR_CHECKS_RESOURCES_DELIVERY_H_
#define PARALLAX_AUDITOR_CHECKS_RESOURCES_DELIVERY_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// How files are sent: their size, compression and caching.
std::vector<Check> DeliveryChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_RESOURCES_DELIVERY_H_
