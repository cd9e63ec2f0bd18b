#ifndef PARALLAX_FETCHER_REQUEST_REDIRECT_CHAIN_H_
#define PARALLAX_FETCHER_REQUEST_REDIRECT_CHAIN_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "fetcher/request/cookie_jar.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/rpc/secret.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// Where a response to a request for `url` redirects. Empty for any other response, and for a
// Location that is missing or is not an http(s) URL. It has no "user:password@".
std::optional<web::Url> RedirectTarget(const web::Url& url, const internal::HttpResponse& response);

// How far one URL has got through its redirects.
class RedirectChain {
 public:
  explicit RedirectChain(web::Url start) : url_(std::move(start)) {}

  // Carry a chain from one fetcher to another.
  internal::Handover ToHandover(const runtime::Secret& secret) const;
  static absl::StatusOr<RedirectChain> FromHandover(const internal::Handover& handover,
                                                    const runtime::Secret& secret);

  // Moves on to `target`, to which `response` redirected.
  void Advance(const internal::HttpResponse& response, web::Url target);
  // Makes `response` the outcome of the whole chain.
  void FillFinalResponse(internal::HttpResponse& response) const;

  // The URL to request next.
  const web::Url& url() const { return url_; }
  int length() const { return hops_.size(); }
  // Whether it has gone from https to http.
  bool downgraded() const;
  // Whether one of its redirects has set a cookie.
  bool carries_cookies() const { return carries_cookies_; }
  // The time that its redirects took.
  uint32_t elapsed_ms() const { return elapsed_ms_; }
  CookieJar& cookies() { return cookies_; }

 private:
  web::Url url_;
  google::protobuf::RepeatedPtrField<v1::RedirectHop> hops_;
  CookieJar cookies_;
  bool carries_cookies_ = false;
  uint32_t elapsed_ms_ = 0;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_REDIRECT_CHAIN_H_
