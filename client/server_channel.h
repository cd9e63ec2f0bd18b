#ifndef PARALLAX_CLIENT_SERVER_CHANNEL_H_
#define PARALLAX_CLIENT_SERVER_CHANNEL_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/target.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace parallax::client {

// A channel to the target's server, which connects on first use. It uses TLS with a `tls_ca`, or
// with the system's certificates for an address that starts with "https://".
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenServerChannel(const Target& target);

// The target's bearer token, or "" if it has no token file.
absl::StatusOr<std::string> ReadToken(const Target& target);

}  // namespace parallax::client

#endif  // PARALLAX_CLIENT_SERVER_CHANNEL_H_
