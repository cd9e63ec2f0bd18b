#ifndef PARALLAX_COORDINATOR_RESULTS_UPDATE_PAGE_H_
#define PARALLAX_COORDINATOR_RESULTS_UPDATE_PAGE_H_

#include <string>

#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Accepts the observation of an admitted URL: completes it, updates the Pages that it tells of,
// follows its links and publishes it.
void Publish(internal::ExtractedPage& page, const std::string& requested_url, Site& site,
             runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_RESULTS_UPDATE_PAGE_H_
