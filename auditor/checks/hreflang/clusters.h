#ifndef PARALLAX_AUDITOR_CHECKS_HREFLANG_CLUSTERS_H_
#define PARALLAX_AUDITOR_CHECKS_HREFLANG_CLUSTERS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether the pages that hreflang annotations connect agree with each other.
std::vector<Check> HreflangClusterChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_HREFLANG_CLUSTERS_H_
