#ifndef PARALLAX_COORDINATOR_PAGES_PENDING_CHANGE_H_
#define PARALLAX_COORDINATOR_PAGES_PENDING_CHANGE_H_

#include <optional>

#include "coordinator/pages/freshness.h"
#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// `update`, which `seen` made of `before`, if it could be part of an outage. That holds for every
// new text, since only the end of the crawl shows how many pages share it. `is_redirect_target`
// says that a redirect of a site that was crawled before led here, perhaps to a maintenance page.
std::optional<internal::PendingChange> AsPendingChange(const internal::PageRecord& before,
                                                       const PageUpdate& update,
                                                       const v1::PageObservation& seen,
                                                       bool is_redirect_target);

// Whether the outcome is among those of which an outage must be more than half.
bool CountsAsVisit(const internal::PageRecord& before, const PageUpdate& update,
                   const v1::PageObservation& seen);

// For both, `current` is the Page's record at the end of the crawl.
PageUpdate ApplyPendingChange(const internal::PageRecord& current, internal::PendingChange pending);
// The Page counts an error. It keeps its content and validators, so the next crawl meets the change
// again.
internal::PageRecord HoldPendingChange(internal::PageRecord current,
                                       const internal::PendingChange& pending);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_PENDING_CHANGE_H_
