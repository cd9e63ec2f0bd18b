#ifndef PARALLAX_AUDITOR_CHECKS_SERVER_RESPONSE_TIME_H_
#define PARALLAX_AUDITOR_CHECKS_SERVER_RESPONSE_TIME_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// How long each origin takes over its pages.
std::vector<Check> ResponseTimeChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SERVER_RESPONSE_TIME_H_
