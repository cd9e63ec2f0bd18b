#include "cli/input/folder_layout.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::cli {
namespace {

using UrlSet = absl::flat_hash_set<std::string>;

// A few pages of any site name a canonical elsewhere.
bool IsNearlyAll(size_t count, size_t total) { return count * 5 >= total * 4; }

UrlSet UrlsOfPages(absl::string_view base_url, const std::vector<std::string>& pages,
                   bool omit_extension) {
  UrlSet urls;
  for (const std::string& name : pages) {
    urls.insert(web::ComparisonKey(UrlOfPage(base_url, name, omit_extension)));
  }
  return urls;
}

std::optional<std::string> AgreedOrigin(const std::vector<std::string>& urls) {
  std::map<std::string, size_t> counts;
  for (const std::string& url : urls) ++counts[web::OriginOf(url)];
  for (const auto& [origin, count] : counts) {
    if (IsNearlyAll(count, urls.size())) return origin;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> InferBaseUrl(const std::vector<std::string>& urls,
                                        const std::vector<std::string>& pages) {
  const std::optional<std::string> origin = AgreedOrigin(urls);
  if (!origin) return std::nullopt;
  std::string best = *origin + "/";
  UrlSet served = UrlsOfPages(best, pages, /*omit_extension=*/false);
  served.merge(UrlsOfPages(best, pages, /*omit_extension=*/true));

  struct Support {
    size_t urls = 0;
    size_t pages = 0;
  };
  std::map<std::string, Support> by_directory;
  for (const std::string& url : urls) {
    if (web::OriginOf(url) != *origin) continue;
    for (size_t slash = origin->size(); slash < url.find('?'); slash = url.find('/', slash + 1)) {
      Support& support = by_directory[url.substr(0, slash + 1)];
      ++support.urls;
      support.pages += served.count(web::ComparisonKey(*origin + url.substr(slash)));
    }
  }
  const size_t total = by_directory[best].urls;
  for (const auto& [directory, support] : by_directory) {
    if (IsNearlyAll(support.urls, total) && support.pages > by_directory[best].pages) {
      best = directory;
    }
  }
  return best;
}

bool OmitsExtensions(const std::vector<std::string>& urls, absl::string_view base_url,
                     const std::vector<std::string>& pages) {
  const auto count = [&](bool omit_extension) {
    const UrlSet served = UrlsOfPages(base_url, pages, omit_extension);
    return std::ranges::count_if(
        urls, [&](const std::string& url) { return served.contains(web::ComparisonKey(url)); });
  };
  return count(true) > count(false);
}

std::string UrlOfPage(absl::string_view base_url, absl::string_view name, bool omit_extension) {
  if (absl::EndsWith(name, "/index.html")) absl::ConsumeSuffix(&name, "index.html");
  if (omit_extension) absl::ConsumeSuffix(&name, ".html");
  std::string url(base_url);
  for (const char c : name.substr(1)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte <= ' ' || byte >= 0x7F || absl::StrContains("%?#\\", c)) {
      absl::StrAppendFormat(&url, "%%%02X", byte);
    } else {
      url += c;
    }
  }
  const absl::StatusOr<web::Url> parsed = web::Url::Parse(url);
  return parsed.ok() ? parsed->href() : url;
}

}  // namespace parallax::cli
