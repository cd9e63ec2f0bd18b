#ifndef PARALLAX_AUDITOR_CHECKS_PARITY_SIGNALS_H_
#define PARALLAX_AUDITOR_CHECKS_PARITY_SIGNALS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What scripts change in the signals that decide indexing: robots rules, canonicals and hreflang.
std::vector<Check> SignalParityChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_PARITY_SIGNALS_H_
