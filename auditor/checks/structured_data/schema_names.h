#ifndef PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_NAMES_H_
#define PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_NAMES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether types and properties are in the schema.org vocabulary.
std::vector<Check> SchemaNameChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_NAMES_H_
