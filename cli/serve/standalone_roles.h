#ifndef PARALLAX_CLI_SERVE_STANDALONE_ROLES_H_
#define PARALLAX_CLI_SERVE_STANDALONE_ROLES_H_

#include <memory>

#include "absl/status/statusor.h"
#include "cli/serve/serve_plan.h"
#include "cli/serve/server_roles.h"

namespace parallax {

// Every role, on the plan's data directory, which other commands can go on using.
absl::StatusOr<std::unique_ptr<ServerRoles>> StartStandaloneRoles(const ServePlan& plan);

}  // namespace parallax

#endif  // PARALLAX_CLI_SERVE_STANDALONE_ROLES_H_
