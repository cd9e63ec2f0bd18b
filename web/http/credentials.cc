#include "web/http/credentials.h"

#include <cstddef>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/url/percent_decode.h"
#include "web/url/site_host.h"
#include "web/url/userinfo.h"

namespace parallax::web {
namespace {

// Starts the line of a password. No header's name can.
constexpr absl::string_view kPasswordMark = "@";
// The credentials travel with each request.
constexpr size_t kMaxBytes = size_t{256} << 10;

}  // namespace

Credentials Credentials::Parse(absl::string_view text) {
  Credentials credentials;
  for (absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (absl::ConsumePrefix(&line, kPasswordMark)) {
      const std::pair<std::string, std::string> entry =
          absl::StrSplit(line, absl::MaxSplits(' ', 1));
      credentials.authorization_by_origin.insert(entry);
    } else {
      credentials.headers.emplace_back(line);
    }
  }
  return credentials;
}

std::string Credentials::Serialize() const {
  std::vector<std::string> lines = headers;
  for (const auto& [origin, authorization] : authorization_by_origin) {
    lines.push_back(absl::StrCat(kPasswordMark, origin, " ", authorization));
  }
  return absl::StrJoin(lines, "\n");
}

absl::Status Credentials::AddPasswordOf(const Url& url) {
  const absl::string_view userinfo = UserinfoOf(url.href());
  if (userinfo.empty()) return absl::OkStatus();
  const std::string pair =
      absl::StrCat(PercentDecode(userinfo), absl::StrContains(userinfo, ':') ? "" : ":");
  const std::string authorization = "Basic " + absl::Base64Escape(pair);
  const auto [kept, added] = authorization_by_origin.emplace(url.origin(), authorization);
  if (kept->second != authorization) {
    return absl::InvalidArgumentError(
        absl::StrCat(url.origin(), " is given two different users or passwords"));
  }
  if (added && Serialize().size() > kMaxBytes) {
    return absl::InvalidArgumentError(
        "the headers and passwords are larger than 256 KiB: split the crawl");
  }
  return absl::OkStatus();
}

absl::string_view Credentials::AuthorizationFor(const Url& url) const {
  for (const std::string& origin :
       {url.origin(), absl::StrCat("http://", HostAndPort(url.href()))}) {
    const auto found = authorization_by_origin.find(origin);
    if (found != authorization_by_origin.end()) return found->second;
  }
  return "";
}

}  // namespace parallax::web
