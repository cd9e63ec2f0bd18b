#ifndef PARALLAX_SERVER_SERVER_ROLES_H_
#define PARALLAX_SERVER_SERVER_ROLES_H_

#include "absl/status/status.h"
#include "server/rpc/rpc_server.h"

namespace parallax::server {

// The running roles of one server process. One thread uses it.
class ServerRoles {
 public:
  virtual ~ServerRoles() = default;

  // The services stay valid after `Drain`.
  virtual RpcServices Services() = 0;

  // OK, or what the roles are waiting for.
  virtual absl::Status readiness() const = 0;

  // Call it often. An error means that the process must exit.
  virtual absl::Status RunPeriodicTasks() = 0;

  // Stops the roles, and hands their work to other processes if there are any.
  virtual void Drain() = 0;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_SERVER_ROLES_H_
