#ifndef PARALLAX_COORDINATOR_PAGES_PAGE_IDS_H_
#define PARALLAX_COORDINATOR_PAGES_PAGE_IDS_H_

#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"

namespace parallax::coordinator {

// The id of a new Page, which is the same for every spelling of its URL.
std::string PageIdOf(absl::string_view site_id, absl::string_view url);

// The ids under which the Page of `url` may be stored, in the order to try. The first is
// `PageIdOf`. Release 0.1.0 made ids from URLs as they were spelt.
absl::InlinedVector<std::string, 1> StoredPageIdsOf(absl::string_view site_id,
                                                    absl::string_view url);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_PAGE_IDS_H_
