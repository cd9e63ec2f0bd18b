#ifndef PARALLAX_AUDITOR_CHECKS_URLS_INDEXING_SIGNALS_H_
#define PARALLAX_AUDITOR_CHECKS_URLS_INDEXING_SIGNALS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Canonicals and expiry dates that are well formed, and take the wrong page out of the index.
std::vector<Check> IndexingSignalChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_URLS_INDEXING_SIGNALS_H_
