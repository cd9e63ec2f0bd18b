#include "fetcher/request/request_policy.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "web/url/site_host.h"

namespace parallax::fetcher {
namespace {

std::optional<web::Url> MoveOrigin(const web::Url& url, absl::string_view from,
                                   absl::string_view to) {
  const absl::StatusOr<web::Url> source = web::Url::Parse(from);
  if (!source.ok() || source->origin() != url.origin()) return std::nullopt;
  const absl::StatusOr<web::Url> target = web::Url::Parse(to);
  if (!target.ok()) return std::nullopt;
  // Cut from the whole URL, which keeps a preview's credentials.
  absl::string_view origin = target->href();
  origin.remove_suffix(target->path_and_query().size());
  return target->Resolve(absl::StrCat(origin, url.path_and_query()));
}

}  // namespace

std::optional<web::Url> ToPreview(const internal::Policy& policy, const web::Url& url) {
  for (const v1::OriginMapping& mapping : policy.options().map_origins()) {
    if (auto moved = MoveOrigin(url, mapping.production(), mapping.preview())) return moved;
  }
  return std::nullopt;
}

bool GetsUserHeaders(const internal::Policy& policy, const web::Url& url) {
  if (policy.sealed_headers().empty()) return false;
  const absl::string_view host = web::SiteHost(url.href());
  return std::ranges::any_of(policy.header_hosts(), [&](const internal::HeaderHost& allowed) {
    return allowed.host() == host && (url.is_https() || !allowed.https_only());
  });
}

absl::Status AddUserHeaders(const internal::Policy& policy, const runtime::Secret& secret,
                            Headers& headers) {
  ASSIGN_OR_RETURN(const std::string lines, secret.Open(policy.sealed_headers()));
  Headers added;
  for (const absl::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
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
  return absl::OkStatus();
}

void AddCookies(Headers& headers, absl::string_view cookies) {
  if (cookies.empty()) return;
  const absl::string_view others = HeaderValue(headers, "cookie");
  SetHeader(headers, "Cookie", absl::StrCat(others, others.empty() ? "" : "; ", cookies));
}

}  // namespace parallax::fetcher
