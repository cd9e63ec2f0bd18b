#ifndef PARALLAX_CLI_FLAGS_SERVE_FLAGS_H_
#define PARALLAX_CLI_FLAGS_SERVE_FLAGS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "server/serve_plan.h"

namespace parallax::cli {

std::vector<FlagGroup> ServeFlags();

// INVALID_ARGUMENT if the flags are wrong, or do not fit together.
absl::StatusOr<server::ServePlan> PlanServer(const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_SERVE_FLAGS_H_
