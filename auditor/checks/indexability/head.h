#ifndef PARALLAX_AUDITOR_CHECKS_INDEXABILITY_HEAD_H_
#define PARALLAX_AUDITOR_CHECKS_INDEXABILITY_HEAD_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Canonicals, and what keeps a search engine from reading the head.
std::vector<Check> HeadChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_INDEXABILITY_HEAD_H_
