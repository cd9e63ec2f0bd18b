#include "fetcher/request/cookie_jar.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/http/header_values.h"
#include "web/url/address.h"
#include "web/url/site_host.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kMaxCookies = 50;
constexpr size_t kMaxHeaderBytes = 5120;

using Pair = std::pair<absl::string_view, absl::string_view>;

Pair SplitPair(absl::string_view text) {
  const Pair pair = absl::StrSplit(text, absl::MaxSplits('=', 1));
  return {absl::StripAsciiWhitespace(pair.first), absl::StripAsciiWhitespace(pair.second)};
}

struct Attributes {
  std::string domain;
  absl::string_view path;
  bool secure = false;
  bool expired = false;
};

Attributes ParseAttributes(absl::string_view text, absl::Time now) {
  Attributes attributes;
  std::optional<int64_t> max_age;
  for (const absl::string_view part : absl::StrSplit(text, ';')) {
    const auto [name, value] = SplitPair(part);
    if (absl::EqualsIgnoreCase(name, "domain")) {
      attributes.domain = absl::AsciiStrToLower(absl::StripPrefix(value, "."));
    } else if (absl::EqualsIgnoreCase(name, "path")) {
      attributes.path = value;
    } else if (absl::EqualsIgnoreCase(name, "secure")) {
      attributes.secure = true;
    } else if (absl::EqualsIgnoreCase(name, "expires")) {
      // Cookie dates often have hyphens where HTTP dates have spaces.
      std::optional<absl::Duration> left = web::ParseRetryAfter(value, now);
      if (!left) left = web::ParseRetryAfter(absl::StrReplaceAll(value, {{"-", " "}}), now);
      attributes.expired = left == absl::ZeroDuration();
    } else if (int64_t seconds = 0;
               absl::EqualsIgnoreCase(name, "max-age") && absl::SimpleAtoi(value, &seconds)) {
      max_age = seconds;
    }
  }
  if (max_age) attributes.expired = *max_age <= 0;
  return attributes;
}

bool IsWithin(absl::string_view host, absl::string_view domain) {
  return absl::ConsumeSuffix(&host, domain) && (host.empty() || host.back() == '.');
}

bool IsUnder(absl::string_view path, absl::string_view cookie_path) {
  return absl::ConsumePrefix(&path, cookie_path) &&
         (path.empty() || path.front() == '/' || absl::EndsWith(cookie_path, "/"));
}

bool MaySetFor(const web::Url& url, absl::string_view domain) {
  if (url.host() == domain) return true;
  return !web::IpAddress::Parse(url.host()) && IsWithin(url.host(), domain) &&
         IsWithin(domain, web::RegistrableDomain(absl::StrCat("http://", url.host(), "/")));
}

absl::string_view DefaultPath(const web::Url& url) {
  return url.path().substr(0, std::max<size_t>(url.path().rfind('/'), 1));
}

}  // namespace

CookieJar::CookieJar(absl::string_view serialized) {
  for (const absl::string_view line : absl::StrSplit(serialized, '\n')) {
    const std::vector<std::string> fields = absl::StrSplit(line, '\r');
    if (fields.size() != 6) continue;
    cookies_.push_back(
        {fields[0], fields[1], fields[2], fields[3], fields[4] == "1", fields[5] == "1"});
  }
}

std::string CookieJar::Serialize() const {
  std::string text;
  for (const Cookie& cookie : cookies_) {
    absl::StrAppend(&text, cookie.name, "\r", cookie.value, "\r", cookie.domain, "\r", cookie.path,
                    cookie.host_only ? "\r1" : "\r0", cookie.secure ? "\r1\n" : "\r0\n");
  }
  return text;
}

void CookieJar::Set(const web::Url& url, absl::string_view header, absl::Time now) {
  if (header.size() > kMaxHeaderBytes || header.find_first_of("\r\n") != header.npos) return;
  const Pair parts = absl::StrSplit(header, absl::MaxSplits(';', 1));
  const auto [name, value] = SplitPair(parts.first);
  if (name.empty() || !absl::StrContains(parts.first, '=')) return;
  const Attributes attributes = ParseAttributes(parts.second, now);
  if (attributes.secure && !url.is_https()) return;
  const bool host_only = attributes.domain.empty();
  if (!host_only && !MaySetFor(url, attributes.domain)) return;

  Cookie cookie = {.name = std::string(name),
                   .value = std::string(value),
                   .domain = host_only ? std::string(url.host()) : attributes.domain,
                   .path = std::string(absl::StartsWith(attributes.path, "/") ? attributes.path
                                                                              : DefaultPath(url)),
                   .host_only = host_only,
                   .secure = attributes.secure};
  std::erase_if(cookies_, [&](const Cookie& old) {
    return old.name == cookie.name && old.domain == cookie.domain && old.path == cookie.path;
  });
  if (attributes.expired || cookies_.size() == kMaxCookies) return;
  const auto place = std::ranges::find_if(
      cookies_, [&](const Cookie& other) { return other.path.size() < cookie.path.size(); });
  cookies_.insert(place, std::move(cookie));
}

std::string CookieJar::HeaderFor(const web::Url& url) const {
  std::string header;
  for (const Cookie& cookie : cookies_) {
    const bool host_matches =
        cookie.host_only ? url.host() == cookie.domain : IsWithin(url.host(), cookie.domain);
    if (host_matches && IsUnder(url.path(), cookie.path) && (url.is_https() || !cookie.secure)) {
      absl::StrAppend(&header, header.empty() ? "" : "; ", cookie.name, "=", cookie.value);
    }
  }
  return header;
}

}  // namespace parallax::fetcher
