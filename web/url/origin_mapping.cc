#include "web/url/origin_mapping.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "web/url/site_host.h"

namespace parallax::web {

std::optional<std::string> ToProduction(const OriginMappings& mappings, absl::string_view href) {
  if (!absl::StartsWith(href, "http://") && !absl::StartsWith(href, "https://"))
    return std::nullopt;
  for (const v1::OriginMapping& mapping : mappings) {
    if (HostAndPort(href) == HostAndPort(mapping.preview())) {
      return absl::StrCat(mapping.production(), PathAndQuery(href));
    }
  }
  return std::nullopt;
}

void MapToProduction(const OriginMappings& mappings, std::string& href) {
  if (std::optional<std::string> mapped = ToProduction(mappings, href)) href = *std::move(mapped);
}

std::string HeaderWithProductionUrls(const OriginMappings& mappings, absl::string_view value) {
  std::string mapped;
  while (!value.empty()) {
    const size_t start = std::min(value.find("http"), value.size());
    const size_t end = std::min(value.find_first_of("?#>\"' ", start), value.size());
    std::string url(value.substr(start, end - start));
    MapToProduction(mappings, url);
    absl::StrAppend(&mapped, value.substr(0, start), url);
    value.remove_prefix(end);
  }
  return mapped;
}

}  // namespace parallax::web
