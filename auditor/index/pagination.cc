#include "auditor/index/pagination.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"
#include "web/url/comparison_key.h"

namespace parallax::auditor {

ListingPage ListingPageOf(absl::string_view url) {
  static constexpr LazyRE2 kParameter = {R"((?i)paged?=(\d{1,9}))"};
  static constexpr LazyRE2 kSegments = {R"((?i)(.*)/page/(\d{1,9})(/.*|))"};
  const std::string key = web::ComparisonKey(url);
  const size_t mark = key.find('?');
  ListingPage page;
  std::string path = key.substr(0, mark);
  if (std::string before, after; RE2::FullMatch(path, *kSegments, &before, &page.number, &after)) {
    path = before + after;
  }
  page.listing = std::string(absl::StripSuffix(path, "/"));
  if (mark == std::string::npos) return page;
  std::vector<std::string> parameters =
      absl::StrSplit(key.substr(mark + 1), '&', absl::SkipEmpty());
  std::erase_if(parameters, [&](const std::string& each) {
    return RE2::FullMatch(each, *kParameter, &page.number);
  });
  if (!parameters.empty()) absl::StrAppend(&page.listing, "?", absl::StrJoin(parameters, "&"));
  return page;
}

}  // namespace parallax::auditor
