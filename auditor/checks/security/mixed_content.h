#ifndef PARALLAX_AUDITOR_CHECKS_SECURITY_MIXED_CONTENT_H_
#define PARALLAX_AUDITOR_CHECKS_SECURITY_MIXED_CONTENT_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What an https page loads over http.
std::vector<Check> MixedContentChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SECURITY_MIXED_CONTENT_H_
