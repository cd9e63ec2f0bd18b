#ifndef PARALLAX_COORDINATOR_RESULTS_PENDING_CHANGES_H_
#define PARALLAX_COORDINATOR_RESULTS_PENDING_CHANGES_H_

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Changes that could be part of an outage wait in the store until the end of the site's crawl.

// Stores the change, and counts it in the run's evidence.
void AddPendingChange(const internal::PendingChange& pending, Site& site, runtime::Step& step);

// Decides whether the crawl met an outage. Call it once, after the last result.
void JudgePendingChanges(Site& site, runtime::Step& step);

// Applies and publishes, or holds, the next batch. True after the last.
bool SettlePendingChanges(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_PENDING_CHANGES_H_
