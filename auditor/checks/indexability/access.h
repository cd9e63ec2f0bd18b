#ifndef PARALLAX_AUDITOR_CHECKS_INDEXABILITY_ACCESS_H_
#define PARALLAX_AUDITOR_CHECKS_INDEXABILITY_ACCESS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether a URL answers, and whether robots.txt and robots rules let it into an index.
std::vector<Check> AccessChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_INDEXABILITY_ACCESS_H_
