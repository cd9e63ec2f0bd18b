#ifndef PARALLAX_CLI_FLAGS_GATE_FLAGS_H_
#define PARALLAX_CLI_FLAGS_GATE_FLAGS_H_

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "export/gate.h"

namespace parallax::cli {

// --fail-on, --baseline and --min-pages.
FlagGroup GateFlags();

// Reads the baseline. The command must also have --accept-mass-changes.
absl::StatusOr<exports::GateRules> GateRulesOf(const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_GATE_FLAGS_H_
