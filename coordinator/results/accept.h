#ifndef PARALLAX_COORDINATOR_RESULTS_ACCEPT_H_
#define PARALLAX_COORDINATOR_RESULTS_ACCEPT_H_

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Settles the result's lease. False if the task is queued for another try, or was settled before,
// so each task has exactly one accepted result. After true, `result` holds a page, origin files, a
// sitemap chunk or a probe: where the task was given up, one with an `internal` error.
bool Accept(internal::Extracted& result, Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_ACCEPT_H_
