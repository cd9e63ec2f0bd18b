#include "fetcher/request/redirect_chain.h"

#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "fetcher/http/headers.h"
#include "web/url/userinfo.h"

namespace parallax::fetcher {

std::optional<web::Url> RedirectTarget(const web::Url& url,
                                       const internal::HttpResponse& response) {
  if (!IsRedirect(response.status_code())) return std::nullopt;
  // Browsers pass on a Location's raw bytes, whatever encoding they are in.
  std::string location;
  for (const char c : HeaderValue(response.headers(), "location")) {
    if (const auto byte = static_cast<uint8_t>(c); byte >= 0x80) {
      absl::StrAppendFormat(&location, "%%%02X", byte);
    } else {
      location += c;
    }
  }
  const std::optional<web::Url> target = location.empty() ? std::nullopt : url.Resolve(location);
  return target ? url.Resolve(web::WithoutUserinfo(target->href())) : std::nullopt;
}

internal::Handover RedirectChain::ToHandover(const runtime::Secret& secret) const {
  internal::Handover handover;
  handover.set_next_url(url_.href());
  *handover.mutable_redirect_chain() = hops_;
  handover.set_response_time_ms(elapsed_ms_);
  if (!cookies_.empty()) handover.set_sealed_cookies(secret.Seal(cookies_.Serialize()));
  return handover;
}

absl::StatusOr<RedirectChain> RedirectChain::FromHandover(const internal::Handover& handover,
                                                          const runtime::Secret& secret) {
  ASSIGN_OR_RETURN(web::Url url, web::Url::Parse(handover.next_url()));
  RedirectChain chain(std::move(url));
  chain.hops_ = handover.redirect_chain();
  chain.elapsed_ms_ = handover.response_time_ms();
  if (handover.sealed_cookies().empty()) return chain;
  ASSIGN_OR_RETURN(const std::string cookies, secret.Open(handover.sealed_cookies()));
  chain.cookies_ = CookieJar(cookies);
  chain.carries_cookies_ = !chain.cookies_.empty();
  return chain;
}

void RedirectChain::Advance(const internal::HttpResponse& response, web::Url target) {
  v1::RedirectHop& hop = *hops_.Add();
  hop.set_url(url_.href());
  hop.set_status_code(response.status_code());
  elapsed_ms_ += response.response_time_ms();
  url_ = std::move(target);
  carries_cookies_ = !cookies_.empty();
}

void RedirectChain::FillFinalResponse(internal::HttpResponse& response) const {
  response.set_url(url_.href());
  *response.mutable_redirect_chain() = hops_;
  response.set_response_time_ms(elapsed_ms_ + response.response_time_ms());
  if (!response.has_fetched_at()) *response.mutable_fetched_at() = base::ToProto(absl::Now());
}

bool RedirectChain::downgraded() const {
  return !url_.is_https() && std::ranges::any_of(hops_, [](const v1::RedirectHop& hop) {
    return absl::StartsWith(hop.url(), "https:");
  });
}

}  // namespace parallax::fetcher
