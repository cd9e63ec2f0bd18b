#ifndef PARALLAX_AUDITOR_CHECKS_PARITY_CONTENT_H_
#define PARALLAX_AUDITOR_CHECKS_PARITY_CONTENT_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What scripts change in the content: titles, text, links and structured data.
std::vector<Check> ContentParityChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_PARITY_CONTENT_H_
