#include "web/url/meaning/section.h"

#include <algorithm>
#include <cstddef>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace parallax::web {
namespace {

// A number, an id or a locale such as "de" or "pt-BR": it varies within one template.
bool Varies(absl::string_view segment) {
  const size_t digits = absl::c_count_if(segment, absl::ascii_isdigit);
  const bool is_locale =
      segment.size() == 2 || (segment.size() == 5 && (segment[2] == '-' || segment[2] == '_'));
  return is_locale || digits == segment.size() || digits >= 4;
}

}  // namespace

std::vector<absl::string_view> DirectoriesOf(absl::string_view url) {
  url = url.substr(0, url.find('?'));
  const size_t scheme = url.find("://");
  const size_t path = scheme == url.npos ? url.npos : url.find('/', scheme + 3);
  if (path == url.npos) return {url};
  std::vector<absl::string_view> segments =
      absl::StrSplit(url.substr(path), '/', absl::SkipEmpty());
  if (!segments.empty() && absl::StartsWith(segments.back(), "index.")) segments.pop_back();
  if (!segments.empty()) segments.pop_back();
  segments.insert(segments.begin(), url.substr(0, path));
  return segments;
}

std::string SectionOf(const std::vector<absl::string_view>& directories) {
  const auto name = std::find_if_not(directories.begin() + 1, directories.end(), Varies);
  return absl::StrCat(directories[0], "/", name == directories.end() ? "" : *name);
}

}  // namespace parallax::web
