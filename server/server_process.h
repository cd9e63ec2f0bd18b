#ifndef PARALLAX_SERVER_SERVER_PROCESS_H_
#define PARALLAX_SERVER_SERVER_PROCESS_H_

#include <functional>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "server/rpc/rpc_server.h"
#include "server/serve_plan.h"
#include "server/server_roles.h"
#include "server/status_server.h"

namespace parallax::server {

// The roles of one server process, with its gRPC port and its metrics port. One thread uses it.
class ServerProcess {
 public:
  // `plan` must outlive the process.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Start(const ServePlan& plan);

  // Serves until `base::Interrupted` or a fatal error, which it logs and returns. Then calls
  // `on_drain`, and drains the roles.
  absl::Status Run(const std::function<void()>& on_drain);

 private:
  ServerProcess() = default;

  absl::Status Open(const ServePlan& plan);
  void ReportReadiness(const absl::Status& readiness);

  std::optional<bool> ready_;
  std::unique_ptr<StatusServer> status_;
  std::unique_ptr<ServerRoles> roles_;
  std::unique_ptr<RpcServer> rpc_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_SERVER_PROCESS_H_
