#ifndef PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_VALUES_H_
#define PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_VALUES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether the dates, prices, ratings and enumerations of structured data can be read.
std::vector<Check> SchemaValueChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_VALUES_H_
