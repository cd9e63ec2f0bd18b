#include "fetcher/http/certificate_watch.h"

#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/text/utf8.h"

namespace parallax::fetcher {

struct CertificateWatch::Presented {
  void ReadFrom(const SSL* ssl) {
    // Only the second is set after a failed handshake, and only the first in a resumed session.
    X509* own = SSL_get0_peer_certificate(ssl);
    if (own == nullptr) own = sk_X509_value(SSL_get_peer_cert_chain(ssl), 0);
    if (own == nullptr || X509_up_ref(own) == 0) return;
    leaf.reset(own);
    verify_result = SSL_get_verify_result(ssl);
    has_issuer = sk_X509_num(SSL_get0_verified_chain(ssl)) > 1;
  }

  std::unique_ptr<X509, decltype(&X509_free)> leaf{nullptr, X509_free};
  long verify_result = X509_V_OK;
  // The certificate that signed the leaf was sent, or is trusted.
  bool has_issuer = false;
};

namespace {

using SharedPresented = std::shared_ptr<CertificateWatch::Presented>;

constexpr int kMaxNames = 5;
constexpr size_t kMaxTextBytes = 255;

// Where an SSL_CTX keeps a `SharedPresented`, which it frees.
int PresentedSlot() {
  static const int slot = SSL_CTX_get_ex_new_index(
      0, nullptr, nullptr, nullptr, [](void*, void* owned, CRYPTO_EX_DATA*, int, long, void*) {
        delete static_cast<SharedPresented*>(owned);
      });
  return slot;
}

void OnProgress(const SSL* ssl, int where, int /*value*/) {
  if ((where & (SSL_CB_ALERT | SSL_CB_HANDSHAKE_DONE)) == 0) return;
  const void* owned = SSL_CTX_get_ex_data(SSL_get_SSL_CTX(ssl), PresentedSlot());
  if (owned != nullptr) (*static_cast<const SharedPresented*>(owned))->ReadFrom(ssl);
}

std::string TextOf(const ASN1_STRING* string) {
  unsigned char* bytes = nullptr;
  const int size = ASN1_STRING_to_UTF8(&bytes, string);
  if (size < 0) return "";
  const std::string text =
      base::RepairUtf8({reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
  OPENSSL_free(bytes);
  return std::string(base::TruncateUtf8(text, kMaxTextBytes));
}

std::string CommonNameOf(const X509_NAME* name) {
  const int place = X509_NAME_get_index_by_NID(name, NID_commonName, -1);
  return place < 0 ? "" : TextOf(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(name, place)));
}

google::protobuf::Timestamp TimeOf(const ASN1_TIME* time) {
  std::tm parts = {};
  if (ASN1_TIME_to_tm(time, &parts) == 0) return {};
  return base::ToProto(absl::FromTM(parts, absl::UTCTimeZone()));
}

void AddNames(const X509* leaf, v1::Certificate& certificate) {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(leaf, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(names.get(), i);
    if (name->type == GEN_DNS && certificate.names_size() < kMaxNames) {
      certificate.add_names(TextOf(name->d.dNSName));
    }
  }
  if (const std::string name = CommonNameOf(X509_get_subject_name(leaf));
      names == nullptr && !name.empty()) {
    certificate.add_names(name);
  }
}

std::string IssuerUrlOf(const X509* leaf) {
  const std::unique_ptr<AUTHORITY_INFO_ACCESS, decltype(&AUTHORITY_INFO_ACCESS_free)> places(
      static_cast<AUTHORITY_INFO_ACCESS*>(
          X509_get_ext_d2i(leaf, NID_info_access, nullptr, nullptr)),
      AUTHORITY_INFO_ACCESS_free);
  for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(places.get()); ++i) {
    const ACCESS_DESCRIPTION* place = sk_ACCESS_DESCRIPTION_value(places.get(), i);
    if (OBJ_obj2nid(place->method) == NID_ad_ca_issuers && place->location->type == GEN_URI) {
      return TextOf(place->location->d.uniformResourceIdentifier);
    }
  }
  return "";
}

v1::Certificate Describe(const X509* leaf, const web::Url& url) {
  v1::Certificate certificate;
  certificate.set_origin(url.origin());
  AddNames(leaf, certificate);
  certificate.set_issuer(CommonNameOf(X509_get_issuer_name(leaf)));
  certificate.set_issuer_url(IssuerUrlOf(leaf));
  *certificate.mutable_not_before() = TimeOf(X509_get0_notBefore(leaf));
  *certificate.mutable_not_after() = TimeOf(X509_get0_notAfter(leaf));
  *certificate.mutable_seen_at() = base::ToProto(absl::Now());
  return certificate;
}

bool IsFor(X509* leaf, absl::string_view host) {
  const std::string name(host.front() == '[' ? host.substr(1, host.size() - 2) : host);
  return X509_check_ip_asc(leaf, name.c_str(), 0) == 1 ||
         X509_check_host(leaf, name.data(), name.size(), 0, nullptr) == 1;
}

// Verification stops at its first complaint, so the leaf's own faults are looked for here.
v1::CertificateFault FaultOf(const CertificateWatch::Presented& presented,
                             const v1::Certificate& certificate, const web::Url& url) {
  const long result = presented.verify_result;
  const int64_t now = certificate.seen_at().seconds();
  if (result == X509_V_ERR_CERT_HAS_EXPIRED || certificate.not_after().seconds() < now) {
    return v1::CERTIFICATE_FAULT_EXPIRED;
  }
  if (result == X509_V_ERR_CERT_NOT_YET_VALID || certificate.not_before().seconds() > now) {
    return v1::CERTIFICATE_FAULT_NOT_YET_VALID;
  }
  if (result == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT) return v1::CERTIFICATE_FAULT_SELF_SIGNED;
  if (!IsFor(presented.leaf.get(), url.host())) return v1::CERTIFICATE_FAULT_WRONG_NAME;
  // An unknown root that signs for servers itself fails in the same way. Only its name can tell.
  const bool lacks_intermediate =
      result == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY && !presented.has_issuer &&
      !absl::StrContains(absl::AsciiStrToLower(certificate.issuer()), "root");
  return lacks_intermediate ? v1::CERTIFICATE_FAULT_CHAIN_INCOMPLETE
                            : v1::CERTIFICATE_FAULT_UNSPECIFIED;
}

}  // namespace

void CertificateWatch::WatchHandshake(void* ssl_context) {
  auto* context = static_cast<SSL_CTX*>(ssl_context);
  presented_ = std::make_shared<Presented>();
  auto* owned = new SharedPresented(presented_);
  if (SSL_CTX_set_ex_data(context, PresentedSlot(), owned) == 0) delete owned;
  SSL_CTX_set_info_callback(context, OnProgress);
}

void CertificateWatch::ReadConnection(void* ssl) {
  presented_ = std::make_shared<Presented>();
  presented_->ReadFrom(static_cast<const SSL*>(ssl));
}

std::optional<v1::Certificate> CertificateWatch::Accepted(const web::Url& url) const {
  if (presented_ == nullptr || presented_->leaf == nullptr) return std::nullopt;
  return Describe(presented_->leaf.get(), url);
}

std::optional<v1::Certificate> CertificateWatch::Refused(const web::Url& url) const {
  std::optional<v1::Certificate> certificate = Accepted(url);
  if (!certificate) return std::nullopt;
  certificate->set_fault(FaultOf(*presented_, *certificate, url));
  return certificate->fault() == v1::CERTIFICATE_FAULT_UNSPECIFIED ? std::nullopt : certificate;
}

}  // namespace parallax::fetcher
