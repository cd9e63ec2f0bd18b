#ifndef PARALLAX_COORDINATOR_RESULTS_PUBLISH_H_
#define PARALLAX_COORDINATOR_RESULTS_PUBLISH_H_

#include <vector>

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Counts a change, stores it for exports and sends it to its topic.
void PublishChange(const v1::PageChange& change, Site& site, runtime::Step& step);

// Counts an accepted result and sends it on: a page's changes and observation to their topics, site
// files and probes to the auditor. It uses up `result`.
void Publish(internal::Extracted& result, const std::vector<v1::PageChange>& changes, Site& site,
             runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_PUBLISH_H_
