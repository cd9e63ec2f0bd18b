#include "web/url/userinfo.h"

#include <cstddef>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "web/url/site_host.h"

namespace parallax::web {

absl::string_view UserinfoOf(absl::string_view href) {
  const absl::string_view before_host = href.substr(0, HostAndPort(href).data() - href.data());
  if (!absl::EndsWith(before_host, "@")) return "";
  const size_t start = before_host.rfind('/') + 1;
  return before_host.substr(start, before_host.size() - 1 - start);
}

std::string WithoutUserinfo(absl::string_view href) {
  if (UserinfoOf(href).empty()) return std::string(href);
  return absl::StrCat(OriginOf(href), PathAndQuery(href));
}

std::string HidePassword(absl::string_view text) {
  // The last "@", since a password that was not escaped may hold "@", "/", "?" or "#".
  const size_t at = text.rfind('@');
  size_t start = text.find(':');
  if (at == absl::string_view::npos || start > at) return std::string(text);
  if (absl::StartsWith(text.substr(++start), "//")) {
    start += 2;
    const absl::string_view userinfo = text.substr(start, at - start);
    const bool is_path = absl::StrContains(userinfo, '/') && !absl::StrContains(userinfo, ':');
    if (is_path) return std::string(text);
  }
  return absl::StrCat(text.substr(0, start), "***", text.substr(at));
}

}  // namespace parallax::web
