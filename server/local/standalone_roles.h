#ifndef PARALLAX_SERVER_LOCAL_STANDALONE_ROLES_H_
#define PARALLAX_SERVER_LOCAL_STANDALONE_ROLES_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/serve_plan.h"
#include "server/server_roles.h"

namespace parallax::server {

// Every role, on the plan's data directory, which other commands can go on using.
absl::StatusOr<std::unique_ptr<ServerRoles>> StartStandaloneRoles(const ServePlan& plan);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_LOCAL_STANDALONE_ROLES_H_
