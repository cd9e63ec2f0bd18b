#ifndef PARALLAX_SERVER_RPC_RPC_SERVER_H_
#define PARALLAX_SERVER_RPC_RPC_SERVER_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/endpoint.h"
#include "server/rpc/peers.h"
#include "server/serve_plan.h"
#include "server/services.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace parallax::server {

// What a process offers over gRPC, besides health and reflection.
struct RpcServices {
  // Set for the public services.
  std::optional<ServiceBackends> backends;
  // Services for other processes of the cluster, which authenticate their own callers.
  std::vector<grpc::Service*> for_peers;
  // If set, a call to those services without the secret is refused before its request is read.
  const Peers* peers = nullptr;
};

// A server process's gRPC port, with the TLS and the tokens of its plan.
class RpcServer {
 public:
  // The services must outlive the server. It starts out as not serving.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(const ReservedPort& port,
                                                          const ServePlan& plan,
                                                          const RpcServices& services);
  // Gives open calls a moment to end, then cancels them and waits for their handlers.
  ~RpcServer();

  // Sets what the standard health service says.
  void SetServing(bool serving);

 private:
  RpcServer();

  std::optional<PublicServices> public_services_;
  std::unique_ptr<grpc::Server> server_;
};

// From now on, gRPC's own messages go to `base::Log`.
void RedirectGrpcLog();

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_RPC_RPC_SERVER_H_
