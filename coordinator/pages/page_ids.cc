#include "coordinator/pages/page_ids.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "base/ids.h"
#include "web/url/comparison_key.h"

namespace parallax::coordinator {
namespace {

std::string WithLowerCaseEscapes(std::string url) {
  for (size_t mark = url.find('%'); mark != std::string::npos; mark = url.find('%', mark + 1)) {
    for (size_t i = mark + 1; i < std::min(mark + 3, url.size()); ++i) {
      url[i] = absl::ascii_tolower(url[i]);
    }
  }
  return url;
}

}  // namespace

std::string PageIdOf(absl::string_view site_id, absl::string_view url) {
  return base::PageId(site_id, web::ComparisonKey(url));
}

absl::InlinedVector<std::string, 1> StoredPageIdsOf(absl::string_view site_id,
                                                    absl::string_view url) {
  const std::string key = web::ComparisonKey(url);
  absl::InlinedVector<std::string, 1> ids = {base::PageId(site_id, key)};
  const std::string lower = WithLowerCaseEscapes(key);
  if (lower != key) ids.push_back(base::PageId(site_id, lower));
  if (url != key && url != lower) ids.push_back(base::PageId(site_id, url));
  return ids;
}

}  // namespace parallax::coordinator
