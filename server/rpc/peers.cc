#include "server/rpc/peers.h"

#include <openssl/crypto.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "grpcpp/grpcpp.h"
#include "runtime/rpc/rpc.h"

namespace parallax::server {
namespace {

constexpr absl::Duration kMaxIdle = absl::Minutes(5);
constexpr int kSilenceMs = 5000;
constexpr absl::string_view kTlsScheme = "tls://";

bool CertifiesLoopbackAddress(const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free);
  return certificate != nullptr && X509_check_ip_asc(certificate.get(), "127.0.0.1", 0) == 1;
}

// "" for the address itself. Roles on one machine often share a certificate for "localhost".
std::string NameToExpect(absl::string_view address, const TlsSettings& tls) {
  const bool by_name = tls.peer_name.empty() && absl::StartsWith(address, "127.0.0.1:") &&
                       !tls.certificate.empty() && !CertifiesLoopbackAddress(tls.certificate);
  return by_name ? "localhost" : tls.peer_name;
}

std::shared_ptr<grpc::Channel> Dial(absl::string_view address, const TlsSettings& tls) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(runtime::kMaxRpcBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Despite its name, this is the time allowed for connecting.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kSilenceMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kSilenceMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kSilenceMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A restarted peer may keep its name and change its address.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // The proxy variables are meant for the web.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const bool secure = absl::ConsumePrefix(&address, kTlsScheme);
  if (const std::string name = NameToExpect(address, tls); secure && !name.empty()) {
    arguments.SetSslTargetNameOverride(name);
  }
  return grpc::CreateCustomChannel(absl::StrCat("dns:///", address),
                                   secure
                                       ? grpc::SslCredentials({.pem_root_certs = tls.authorities})
                                       : grpc::InsecureChannelCredentials(),
                                   arguments);
}

}  // namespace

Peers::Peers(const runtime::Secret& secret, TlsSettings tls)
    : token_(secret.TokenFor("peers")), tls_(std::move(tls)) {}

std::shared_ptr<grpc::Channel> Peers::ChannelTo(const std::string& address) {
  const absl::Time now = absl::Now();
  const absl::MutexLock lock(&mutex_);
  std::erase_if(channels_,
                [&](const auto& cached) { return now - cached.second.last_used > kMaxIdle; });
  CachedChannel& cached = channels_[address];
  if (cached.channel == nullptr) cached.channel = Dial(address, tls_);
  cached.last_used = now;
  return cached.channel;
}

void Peers::Sign(grpc::ClientContext& context) const {
  context.AddMetadata("authorization", "Bearer " + token_);
}

absl::Status Peers::Verify(const grpc::ServerContext& context) const {
  return Verify(BearerToken(context));
}

absl::Status Peers::Verify(absl::string_view token) const {
  if (token.size() == token_.size() &&
      CRYPTO_memcmp(token.data(), token_.data(), token.size()) == 0) {
    return absl::OkStatus();
  }
  return absl::UnauthenticatedError("the caller lacks this cluster's secret: see --secret-file");
}

std::string PeerAddress(const std::string& host_and_port, const TlsSettings& tls) {
  if (host_and_port.empty() || tls.certificate.empty()) return host_and_port;
  return absl::StrCat(kTlsScheme, host_and_port);
}

absl::string_view BearerToken(const grpc::ServerContext& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return "";
  return BearerToken(absl::string_view(found->second.data(), found->second.size()));
}

absl::string_view BearerToken(absl::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) return "";
  return absl::StripAsciiWhitespace(authorization.substr(kScheme.size()));
}

}  // namespace parallax::server
