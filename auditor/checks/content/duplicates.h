#ifndef PARALLAX_AUDITOR_CHECKS_CONTENT_DUPLICATES_H_
#define PARALLAX_AUDITOR_CHECKS_CONTENT_DUPLICATES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Pages with the same title, description or main text.
std::vector<Check> DuplicateChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CONTENT_DUPLICATES_H_
