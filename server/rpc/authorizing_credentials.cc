#include "server/rpc/authorizing_credentials.h"

#include <span>
#include <string>
#include <utility>

#include "grpc/grpc.h"
#include "grpc/grpc_security.h"
#include "grpcpp/security/server_credentials.h"

namespace parallax::server {
namespace {

absl::string_view TextOf(const grpc_slice& slice) {
  return {reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice)};
}

absl::string_view ValueOf(absl::string_view key, std::span<const grpc_metadata> metadata) {
  for (const grpc_metadata& entry : metadata) {
    if (TextOf(entry.key) == key) return TextOf(entry.value);
  }
  return "";
}

void Authorize(void* authorizer, grpc_auth_context* /*peer*/, const grpc_metadata* entries,
               size_t count, grpc_process_auth_metadata_done_cb done, void* call) {
  const std::span metadata(entries, count);
  const absl::Status verdict = (*static_cast<CallAuthorizer*>(authorizer))(
      ValueOf(":path", metadata), ValueOf("authorization", metadata));
  done(call, nullptr, 0, nullptr, 0, static_cast<grpc_status_code>(verdict.code()),
       std::string(verdict.message()).c_str());
}

grpc_server_credentials* Create(const TlsSettings& tls) {
  if (tls.certificate.empty()) return grpc_insecure_server_credentials_create();
  grpc_ssl_pem_key_cert_pair own = {.private_key = tls.key.c_str(),
                                    .cert_chain = tls.certificate.c_str()};
  return grpc_ssl_server_credentials_create_ex(nullptr, &own, 1,
                                               GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE, nullptr);
}

// It uses the C API, because the C++ one takes a metadata processor only with TLS.
class Credentials final : public grpc::ServerCredentials {
 public:
  Credentials(const TlsSettings& tls, CallAuthorizer authorizer) : core_(Create(tls)) {
    grpc_server_credentials_set_auth_metadata_processor(
        core_, {.process = Authorize,
                .destroy = [](void* state) { delete static_cast<CallAuthorizer*>(state); },
                .state = new CallAuthorizer(std::move(authorizer))});
  }
  ~Credentials() override { grpc_server_credentials_release(core_); }

 private:
  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

  int AddPortToServer(const std::string& address, grpc_server* server) override {
    return grpc_server_add_http2_port(server, address.c_str(), core_);
  }

  grpc_server_credentials* const core_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> AuthorizingCredentials(const TlsSettings& tls,
                                                                CallAuthorizer authorizer) {
  return std::make_shared<Credentials>(tls, std::move(authorizer));
}

}  // namespace parallax::server
