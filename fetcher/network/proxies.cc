#include "fetcher/network/proxies.h"

#include <cstdlib>
#include <initializer_list>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/url/address.h"

namespace parallax::fetcher {
namespace {

std::string FirstSet(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return "";
}

bool Covers(absl::string_view exception, const web::Url& url) {
  if (exception == "*") return true;
  if (!web::IpAddress::Parse(exception))
    absl::ConsumeSuffix(&exception, absl::StrCat(":", url.port()));
  if (const std::optional<web::IpAddress> address = web::IpAddress::Parse(url.host())) {
    const absl::StatusOr<web::Network> network = web::Network::Parse(exception);
    return network.ok() && network->Contains(*address);
  }
  absl::ConsumePrefix(&exception, "*");
  absl::ConsumePrefix(&exception, ".");
  return absl::EqualsIgnoreCase(url.host(), exception) ||
         absl::EndsWithIgnoreCase(url.host(), absl::StrCat(".", exception));
}

}  // namespace

Proxies Proxies::FromEnvironment() {
  return {.http = FirstSet({"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"}),
          .https = FirstSet({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}),
          .exceptions = FirstSet({"no_proxy", "NO_PROXY"})};
}

absl::string_view Proxies::For(const web::Url& url) const {
  const std::string& proxy = url.is_https() ? https : http;
  if (proxy.empty()) return "";
  for (const absl::string_view exception :
       absl::StrSplit(exceptions, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    if (Covers(exception, url)) return "";
  }
  return proxy;
}

}  // namespace parallax::fetcher
