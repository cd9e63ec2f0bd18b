#ifndef PARALLAX_AUDITOR_CHECKS_PARITY_RENDER_H_
#define PARALLAX_AUDITOR_CHECKS_PARITY_RENDER_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What goes wrong while a page's scripts run.
std::vector<Check> RenderChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_PARITY_RENDER_H_
