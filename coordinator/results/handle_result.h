#ifndef PARALLAX_COORDINATOR_RESULTS_HANDLE_RESULT_H_
#define PARALLAX_COORDINATOR_RESULTS_HANDLE_RESULT_H_

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Takes a worker's answer to a lease through the coordinator. It uses up `result`.
void HandleResult(internal::Extracted& result, Site& site, runtime::Step& step);

// Does the same for a batch of prefetched pages that have since been admitted. True if there was
// one.
bool HandleClaimedResults(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_HANDLE_RESULT_H_
