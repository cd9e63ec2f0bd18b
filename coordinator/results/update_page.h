#ifndef PARALLAX_COORDINATOR_RESULTS_UPDATE_PAGE_H_
#define PARALLAX_COORDINATOR_RESULTS_UPDATE_PAGE_H_

#include <vector>

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Applies an accepted page to the Page of the requested URL and, after a redirect, to that of the
// final URL. Gives the observation its ids, depth and referrer, and lets a seed's redirect extend
// the scope. Returns the changes to publish now, which leaves out the pending ones; other kinds of
// result have none.
std::vector<v1::PageChange> UpdatePage(internal::Extracted& result, Site& site,
                                       runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_UPDATE_PAGE_H_
