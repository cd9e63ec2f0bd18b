#include "cli/input/folder_layout.h"

#include <algorithm>
#include <cstddef>
#include <functional>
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

bool IsIndexOfSubfolder(absl::string_view name) {
  return absl::ConsumeSuffix(&name, "/index.html") && !name.empty();
}

UrlSet UrlsOfPages(absl::string_view base_url, const std::vector<std::string>& pages,
                   Spelling spelling) {
  UrlSet urls;
  for (const std::string& name : pages) {
    urls.insert(web::ComparisonKey(UrlOfPage(base_url, name, spelling)));
  }
  return urls;
}

size_t CountNamed(const std::vector<std::string>& urls, const UrlSet& served) {
  return std::ranges::count_if(
      urls, [&](const std::string& url) { return served.contains(web::ComparisonKey(url)); });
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
  UrlSet served = UrlsOfPages(best, pages, {});
  served.merge(UrlsOfPages(best, pages, {.omits_extension = true}));
  served.merge(UrlsOfPages(best, pages, {.omits_slash = true}));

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
  return CountNamed(urls, UrlsOfPages(base_url, pages, {.omits_extension = true})) >
         CountNamed(urls, UrlsOfPages(base_url, pages, {}));
}

bool OmitsSlashes(const std::vector<std::string>& urls, absl::string_view base_url,
                  const std::vector<std::string>& pages) {
  std::vector<std::string> indexes = pages;
  std::erase_if(indexes, std::not_fn(IsIndexOfSubfolder));
  const size_t with = CountNamed(urls, UrlsOfPages(base_url, indexes, {}));
  const size_t without = CountNamed(urls, UrlsOfPages(base_url, indexes, {.omits_slash = true}));
  return without > 0 && IsNearlyAll(without, with + without);
}

std::string UrlOfPage(absl::string_view base_url, absl::string_view name, Spelling spelling) {
  if (spelling.omits_slash && IsIndexOfSubfolder(name)) {
    absl::ConsumeSuffix(&name, "/index.html");
  } else if (absl::EndsWith(name, "/index.html")) {
    absl::ConsumeSuffix(&name, "index.html");
  } else if (spelling.omits_extension) {
    absl::ConsumeSuffix(&name, ".html");
  }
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
