#ifndef PARALLAX_AUDITOR_CHECKS_SECURITY_ORIGIN_HEADERS_H_
#define PARALLAX_AUDITOR_CHECKS_SECURITY_ORIGIN_HEADERS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Protections that pages lack, reported once for each origin.
std::vector<Check> OriginSecurityChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SECURITY_ORIGIN_HEADERS_H_
