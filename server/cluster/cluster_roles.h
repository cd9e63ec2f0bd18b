#ifndef PARALLAX_SERVER_CLUSTER_CLUSTER_ROLES_H_
#define PARALLAX_SERVER_CLUSTER_CLUSTER_ROLES_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/serve_plan.h"
#include "server/server_roles.h"

namespace parallax::server {

// The plan's roles, on Kafka. Peers reach this process at `address`.
absl::StatusOr<std::unique_ptr<ServerRoles>> StartClusterRoles(const ServePlan& plan,
                                                               const runtime::KafkaOptions& kafka,
                                                               const std::string& address);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_CLUSTER_CLUSTER_ROLES_H_
