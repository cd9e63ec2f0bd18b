#ifndef PARALLAX_SERVER_RPC_AUTHORIZING_CREDENTIALS_H_
#define PARALLAX_SERVER_RPC_AUTHORIZING_CREDENTIALS_H_

#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/serve_plan.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace parallax::server {

// Judges a call by its path, "/PACKAGE.SERVICE/METHOD", and its "authorization" metadata, or "".
// It runs on gRPC's threads, and must not block.
using CallAuthorizer =
    std::function<absl::Status(absl::string_view path, absl::string_view authorization)>;

// A port's credentials, with TLS if `tls` has a certificate. A call that `authorizer` refuses ends
// with that error before its request is read, whereas a handler or an interceptor is asked only
// once the whole request is in memory.
std::shared_ptr<grpc::ServerCredentials> AuthorizingCredentials(const TlsSettings& tls,
                                                                CallAuthorizer authorizer);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_RPC_AUTHORIZING_CREDENTIALS_H_
