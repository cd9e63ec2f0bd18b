#ifndef PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_RICH_RESULTS_H_
#define PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_RICH_RESULTS_H_

#include <vector>

#include "auditor/checks/structured_data/schema_items.h"
#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether items have what Google's rich results require.
std::vector<Check> RichResultChecks();

// Whether the item is of a type that has such requirements.
bool HasRequirements(const SchemaItem& item);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_RICH_RESULTS_H_
