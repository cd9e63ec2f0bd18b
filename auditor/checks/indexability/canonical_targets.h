#ifndef PARALLAX_AUDITOR_CHECKS_INDEXABILITY_CANONICAL_TARGETS_H_
#define PARALLAX_AUDITOR_CHECKS_INDEXABILITY_CANONICAL_TARGETS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether the URL that a page names as its canonical can be indexed.
std::vector<Check> CanonicalTargetChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_INDEXABILITY_CANONICAL_TARGETS_H_
