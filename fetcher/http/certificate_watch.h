#ifndef PARALLAX_FETCHER_HTTP_CERTIFICATE_WATCH_H_
#define PARALLAX_FETCHER_HTTP_CERTIFICATE_WATCH_H_

#include <memory>
#include <optional>

#include "parallax/v1/observation.pb.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// Keeps the certificate that a server presents to one transfer, whether or not it is accepted. It
// takes no part in verification. The pointers are those of OpenSSL that libcurl hands out.
class CertificateWatch {
 public:
  // Sees the handshake of the new connection with this SSL_CTX, which may outlive the watch.
  void WatchHandshake(void* ssl_context);
  // Reads from the SSL of a connection that is open already.
  void ReadConnection(void* ssl);

  // Empty if there was none.
  std::optional<v1::Certificate> Accepted(const web::Url& url) const;
  // For a transfer that failed verification. Empty unless the cause is a `CertificateFault`.
  std::optional<v1::Certificate> Refused(const web::Url& url) const;

  struct Presented;

 private:
  std::shared_ptr<Presented> presented_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_HTTP_CERTIFICATE_WATCH_H_
