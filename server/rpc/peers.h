#ifndef PARALLAX_SERVER_RPC_PEERS_H_
#define PARALLAX_SERVER_RPC_PEERS_H_

#include <map>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runtime/rpc/secret.h"
#include "server/serve_plan.h"

namespace grpc {
class Channel;
class ClientContext;
class ServerContext;
}  // namespace grpc

namespace parallax::server {

// How the processes of a cluster reach and recognise each other. Thread-safe.
class Peers {
 public:
  Peers(const runtime::Secret& secret, TlsSettings tls);

  // A call on it gives UNAVAILABLE within seconds of the peer dying or freezing.
  std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address);

  // Marks a call as coming from the cluster.
  void Sign(grpc::ClientContext& context) const;
  // Fails unless the call was signed with the same secret.
  absl::Status Verify(const grpc::ServerContext& context) const;
  absl::Status Verify(absl::string_view token) const;

 private:
  struct CachedChannel {
    std::shared_ptr<grpc::Channel> channel;
    absl::Time last_used;
  };

  const std::string token_;
  const TlsSettings tls_;
  absl::Mutex mutex_;
  std::map<std::string, CachedChannel> channels_;
};

// What a process publishes for `Peers::ChannelTo`: where it listens, and whether with TLS.
std::string PeerAddress(const std::string& host_and_port, const TlsSettings& tls);

// The token in a call's "authorization: Bearer" metadata, or "".
absl::string_view BearerToken(const grpc::ServerContext& context);
absl::string_view BearerToken(absl::string_view authorization);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_RPC_PEERS_H_
