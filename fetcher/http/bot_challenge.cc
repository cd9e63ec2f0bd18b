#include "fetcher/http/bot_challenge.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "fetcher/http/headers.h"

namespace parallax::fetcher {
namespace {

constexpr absl::string_view kVerdictHeaders[] = {"cf-mitigated", "x-amzn-waf-action",
                                                 "x-vercel-mitigated", "sg-captcha"};

// Cloudflare, DataDome, HUMAN, Imperva, AWS WAF and DDoS-Guard. Ordinary pages load the same
// services' scripts or write about them, so these count only in a refusal.
constexpr absl::string_view kBodyMarkers[] = {
    "_cf_chl_opt", "cf-browser-verification", "captcha-delivery.com",    "px-captcha",
    "gokuProps",   "Incapsula incident ID",   "/ddos-guard/js-challenge"};

constexpr size_t kSearchedBytes = size_t{64} << 10;

}  // namespace

bool IsBotChallenge(const internal::HttpResponse& response, const Download* download) {
  for (const absl::string_view name : kVerdictHeaders) {
    const absl::string_view verdict = HeaderValue(response.headers(), name);
    if (absl::EqualsIgnoreCase(verdict, "challenge") ||
        absl::EqualsIgnoreCase(verdict, "captcha")) {
      return true;
    }
  }
  const int status = response.status_code();
  if (status != 401 && status != 403 && status != 405 && status != 429 && status != 503) {
    return false;
  }
  const std::string start = download != nullptr ? download->Start(kSearchedBytes)
                                                : response.body().substr(0, kSearchedBytes);
  return std::ranges::any_of(kBodyMarkers, [&start](absl::string_view marker) {
    return absl::StrContains(start, marker);
  });
}

}  // namespace parallax::fetcher
