#ifndef PARALLAX_COORDINATOR_RESULTS_ACCEPT_H_
#define PARALLAX_COORDINATOR_RESULTS_ACCEPT_H_

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Takes a worker's answer to a lease: schedules another try, or settles the task. An answer to a
// task that is already settled is ignored, so each task has exactly one result. It uses up
// `result`.
void TakeResult(internal::Extracted& result, Site& site, runtime::Step& step);

// Queues the tasks whose leases have run out again, and gives up on those that have lost three.
void ReclaimLeases(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_ACCEPT_H_
