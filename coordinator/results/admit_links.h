#ifndef PARALLAX_COORDINATOR_RESULTS_ADMIT_LINKS_H_
#define PARALLAX_COORDINATOR_RESULTS_ADMIT_LINKS_H_

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::coordinator {

// Visits the URLs that a crawl may follow from a page: its internal links, then its canonical,
// hreflang and client-side redirect targets, in scope or not. `nofollow` tells that the link or the
// page forbids it, and that `options` respect that.
void ForEachFollowableUrl(const v1::PageObservation& seen, const v1::CrawlOptions& options,
                          absl::FunctionRef<void(absl::string_view href, bool nofollow)> visit);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_ADMIT_LINKS_H_
