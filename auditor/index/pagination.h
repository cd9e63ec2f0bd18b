#ifndef PARALLAX_AUDITOR_INDEX_PAGINATION_H_
#define PARALLAX_AUDITOR_INDEX_PAGINATION_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::auditor {

// A URL's place in a listing, by its "page=N", "paged=N" or "/page/N".
struct ListingPage {
  // The URL without that part. It has no slash at the end of its path, since sites differ in that.
  std::string listing;
  // 1 if the URL has no such part.
  uint32_t number = 1;
};

ListingPage ListingPageOf(absl::string_view url);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_PAGINATION_H_
