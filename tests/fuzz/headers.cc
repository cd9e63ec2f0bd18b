// The input is the value of a header, which is read by every grammar.

#include <algorithm>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "base/text/utf8.h"
#include "fetcher/request/cookie_jar.h"
#include "tests/fuzz/fuzz_target.h"
#include "web/http/date.h"
#include "web/http/header_values.h"
#include "web/http/media_type.h"
#include "web/robots/robots_directives.h"
#include "web/url/address.h"
#include "web/url/url.h"

namespace parallax {
namespace {

constexpr absl::Time kNow = absl::FromUnixSeconds(1'800'000'000);

void CheckValues(absl::string_view value) {
  for (const web::HeaderLink& link : web::ParseLinkHeader(value)) {
    REQUIRE(absl::StrContains(value, absl::StrCat("<", link.target, ">")));
    for (const std::string& rel : link.rel) {
      REQUIRE(!rel.empty() && rel == absl::AsciiStrToLower(rel));
    }
  }
  if (const std::optional<std::string> target = web::ParseRefresh(value)) {
    REQUIRE(!target->empty() && absl::StrContains(value, *target));
  }
  const std::string type = web::MediaTypeOf(value);
  REQUIRE(base::IsAscii(type) && web::MediaTypeOf(type) == type);
  REQUIRE(absl::StrContains(value, web::CharsetOf(value)));
}

void CheckDates(absl::string_view value) {
  constexpr absl::Time kYear1 = absl::FromUnixSeconds(-62'135'596'800);
  constexpr absl::Time kYear10000 = absl::FromUnixSeconds(253'402'300'800);
  for (const std::optional<absl::Time>& time :
       {web::ParseHttpDate(value), web::ParseW3cDate(value)}) {
    REQUIRE(!time || (*time >= kYear1 && *time < kYear10000));
  }
  const std::optional<absl::Duration> wait = web::ParseRetryAfter(value, kNow);
  REQUIRE(!wait || (*wait >= absl::ZeroDuration() && *wait < absl::InfiniteDuration()));
}

void CheckDirectives(absl::string_view value) {
  web::RobotsDirectives directives;
  directives.AddHeader(value);
  directives.AddMeta("robots", value);
  REQUIRE(std::ranges::all_of(directives.unknown, base::IsValidUtf8));
  const std::string lower = absl::AsciiStrToLower(value);
  REQUIRE(!directives.noindex || absl::StrContains(lower, "noindex") ||
          absl::StrContains(lower, "none"));
}

void CheckAddresses(absl::string_view value) {
  if (const std::optional<web::IpAddress> address = web::IpAddress::Parse(value)) {
    REQUIRE(web::IpAddress::Parse(address->ToString()) == address);
    REQUIRE(!address->IsLoopback() || !address->IsPublic());
  }
  if (const absl::StatusOr<web::Network> network = web::Network::Parse(value); network.ok()) {
    REQUIRE(network->prefix_length >= 0 && network->prefix_length <= 128);
    REQUIRE(network->Contains(network->base));
  }
}

void CheckCookies(absl::string_view lines) {
  static const web::Url kSetter = *web::Url::Parse("https://www.shop.example/cart/items");
  static const web::Url kStranger = *web::Url::Parse("https://other.example/cart/items");
  fetcher::CookieJar jar;
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) jar.Set(kSetter, line, kNow);
  const std::string header = jar.HeaderFor(kSetter);
  REQUIRE(header.find_first_of("\r\n") == std::string::npos);
  REQUIRE(jar.HeaderFor(kStranger).empty());
  REQUIRE(fetcher::CookieJar(jar.Serialize()).HeaderFor(kSetter) == header);
}

}  // namespace

void Fuzz(absl::string_view input) {
  CheckValues(input);
  CheckDates(input);
  CheckDirectives(input);
  CheckAddresses(input);
  CheckCookies(input);
}

}  // namespace parallax
