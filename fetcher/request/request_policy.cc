#include "fetcher/request/request_policy.h"

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace parallax::fetcher {
namespace {

std::optional<web::Url> MoveOrigin(const web::Url& url, absl::string_view from,
                                   absl::string_view to) {
  const absl::StatusOr<web::Url> source = web::Url::Parse(from);
  if (!source.ok() || source->origin() != url.origin()) return std::nullopt;
  const absl::StatusOr<web::Url> target = web::Url::Parse(to);
  if (!target.ok()) return std::nullopt;
  return target->Resolve(absl::StrCat(target->origin(), url.path_and_query()));
}

}  // namespace

std::optional<web::Url> ToPreview(const internal::Policy& policy, const web::Url& url) {
  for (const v1::OriginMapping& mapping : policy.options().map_origins()) {
    if (auto moved = MoveOrigin(url, mapping.production(), mapping.preview())) return moved;
  }
  return std::nullopt;
}

void AddCookies(Headers& headers, absl::string_view cookies) {
  if (cookies.empty()) return;
  const absl::string_view others = HeaderValue(headers, "cookie");
  SetHeader(headers, "Cookie", absl::StrCat(others, others.empty() ? "" : "; ", cookies));
}

}  // namespace parallax::fetcher
