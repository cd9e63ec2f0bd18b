#include "fetcher/request/credential_policy.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "fetcher/request/request_policy.h"
#include "re2/re2.h"
#include "web/url/meaning/sign_out.h"
#include "web/url/origin_mapping.h"
#include "web/url/site_host.h"

namespace parallax::fetcher {
namespace {

bool AnyMatches(const google::protobuf::RepeatedPtrField<std::string>& patterns,
                const std::string& href) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return RE2::PartialMatch(href, RE2(pattern, RE2::Quiet));
  });
}

absl::string_view NameOf(absl::string_view cookie) {
  return absl::StripAsciiWhitespace(cookie.substr(0, cookie.find('=')));
}

}  // namespace

bool GetsUserHeaders(const internal::Policy& policy, const web::Url& url) {
  if (policy.sealed_headers().empty()) return false;
  const absl::string_view host = web::SiteHost(url.href());
  return std::ranges::any_of(policy.header_hosts(), [&](const internal::HeaderHost& allowed) {
    return allowed.host() == host && (url.is_https() || !allowed.https_only());
  });
}

std::vector<std::string> HeadersMeantFor(const internal::Policy& policy,
                                         const web::Credentials& credentials, const web::Url& url) {
  const web::Url real_url = ToPreview(policy, url).value_or(url);
  const bool is_own_host = GetsUserHeaders(policy, url);
  std::vector<std::string> lines;
  if (is_own_host) lines = credentials.headers;
  // The pages of one site of a crawl get no use of another's password.
  if (!is_own_host && !web::ToProduction(policy.options().map_origins(), real_url.href()))
    return lines;
  if (const absl::string_view password = credentials.AuthorizationFor(real_url);
      !password.empty()) {
    std::erase_if(lines, [](const std::string& line) {
      return absl::StartsWithIgnoreCase(line, "authorization:");
    });
    lines.push_back(absl::StrCat("Authorization: ", password));
  }
  return lines;
}

bool MayCarryCredentials(const internal::Policy& policy, const RedirectChain& chain,
                         Initiator initiator, absl::string_view method) {
  if (initiator == Initiator::kCrawler && chain.length() == 0) return true;
  if (initiator == Initiator::kForeignFrame || chain.downgraded()) return false;
  const v1::CrawlOptions& options = policy.options();
  std::string href = chain.url().href();
  web::MapToProduction(options.map_origins(), href);
  if (web::IsSignOut(href) || AnyMatches(options.exclude(), href)) return false;
  return method != "POST" || AnyMatches(options.post_with_headers(), href);
}

void AddUserHeaders(const std::vector<std::string>& lines, Headers& headers) {
  Headers added;
  for (const absl::string_view line : lines) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    const absl::string_view name = absl::StripAsciiWhitespace(parts.first);
    const absl::string_view value = absl::StripAsciiWhitespace(parts.second);
    if (absl::EqualsIgnoreCase(name, "cookie")) {
      AddCookies(headers, value);
    } else {
      RemoveHeader(headers, name);
      AddHeader(added, name, value);
    }
  }
  headers.MergeFrom(added);
}

void RemoveUserCookies(const std::vector<std::string>& lines, Headers& headers) {
  Headers users;
  AddUserHeaders(lines, users);
  absl::flat_hash_set<absl::string_view> names;
  for (const absl::string_view cookie : absl::StrSplit(HeaderValue(users, "cookie"), ';')) {
    names.insert(NameOf(cookie));
  }
  const std::string cookies(HeaderValue(headers, "cookie"));
  RemoveHeader(headers, "cookie");
  for (const absl::string_view cookie : absl::StrSplit(cookies, ';')) {
    if (!names.contains(NameOf(cookie))) AddCookies(headers, absl::StripAsciiWhitespace(cookie));
  }
}

}  // namespace parallax::fetcher
