#include "fetcher/http/http3_offers.h"

#include "absl/strings/match.h"
#include "re2/re2.h"

namespace parallax::fetcher {
namespace {

// Origins that are forgotten offer again with their next response.
constexpr size_t kMaxOrigins = 20'000;

}  // namespace

void Http3Offers::Note(const web::Url& url, absl::string_view alt_svc, absl::Time now) {
  static const RE2 kOffer(R"re((?:^|,)\s*h3="([^"]*):(\d+)"([^,]*))re", RE2::Latin1);
  static const RE2 kMaxAge(R"re(;\s*ma="?(\d+))re", RE2::Latin1);
  if (alt_svc.empty()) return;
  std::string host;
  std::string parameters;
  uint16_t port = 0;
  uint32_t seconds = 24 * 60 * 60;
  if (!RE2::PartialMatch(std::string(alt_svc), kOffer, &host, &port, &parameters) || port == 0 ||
      !(host.empty() || absl::EqualsIgnoreCase(host, url.host()))) {
    if (const auto known = by_origin_.find(url.origin()); known != by_origin_.end())
      known->second.expires_at = now;
    return;
  }
  RE2::PartialMatch(parameters, kMaxAge, &seconds);
  if (by_origin_.size() > kMaxOrigins) by_origin_.clear();
  Offer& offer = by_origin_[url.origin()];
  offer.has_worked = offer.has_worked && offer.port == port;
  offer.port = port;
  offer.expires_at = now + absl::Seconds(seconds);
}

std::optional<uint16_t> Http3Offers::Take(const web::Url& url, absl::Time now) {
  if (by_origin_.empty() || !url.is_https()) return std::nullopt;
  const auto known = by_origin_.find(url.origin());
  if (known == by_origin_.end()) return std::nullopt;
  Offer& offer = known->second;
  if (now >= offer.expires_at || now < offer.rests_until) return std::nullopt;
  if (!offer.has_worked) offer.rests_until = now + kRest;
  return offer.port;
}

void Http3Offers::NoteOutcome(const web::Url& url, bool worked, absl::Time now) {
  Offer& offer = by_origin_[url.origin()];
  offer.has_worked = worked;
  offer.rests_until = worked ? absl::InfinitePast() : now + kRest;
}

}  // namespace parallax::fetcher
