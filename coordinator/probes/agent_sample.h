#ifndef PARALLAX_COORDINATOR_PROBES_AGENT_SAMPLE_H_
#define PARALLAX_COORDINATOR_PROBES_AGENT_SAMPLE_H_

#include <optional>

#include "coordinator/site/site.h"
#include "parallax/v1/observation.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// The pages that --compare-agent fetches again: the home page, then one of each URL pattern in
// turn. The order in which pages were answered does not show in it.

// Enters a 200 HTML page of the site, unless robots.txt closes it to all the compared agents.
void OfferToSample(const v1::PageObservation& seen, const Site& site, runtime::Step& step);

// The next page, abridged; nothing once the sample is full or no page is left.
std::optional<v1::PageObservation> TakeFromSample(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROBES_AGENT_SAMPLE_H_
