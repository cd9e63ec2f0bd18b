#ifndef PARALLAX_AUDITOR_CHECKS_PARITY_H_
#define PARALLAX_AUDITOR_CHECKS_PARITY_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What scripts change in the signals that decide indexing: robots rules, canonicals and hreflang.
std::vector<Check> SignalParityChecks();
// What they change in the content: titles, text, links and structured data.
std::vector<Check> ContentParityChecks();
// What goes wrong while they run.
std::vector<Check> RenderChecks();

// The `Check::when` of a rule that needs a 200 HTML page whose render finished at the same URL.
bool HasBothPasses(const AuditedPage& page, Reporter& report);

// Whether a list with this JSON name is whole. If not, the check is not evaluated.
bool IsWhole(const AuditedPage& page, absl::string_view list, Reporter& report);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_PARITY_H_
