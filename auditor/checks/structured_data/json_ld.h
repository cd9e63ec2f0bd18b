#ifndef PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_JSON_LD_H_
#define PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_JSON_LD_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether JSON-LD parses and is complete.
std::vector<Check> JsonLdChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_JSON_LD_H_
