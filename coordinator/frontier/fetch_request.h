#ifndef PARALLAX_COORDINATOR_FRONTIER_FETCH_REQUEST_H_
#define PARALLAX_COORDINATOR_FRONTIER_FETCH_REQUEST_H_

#include "coordinator/site/site.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

internal::Policy PolicyOf(const Site& site);

// Sends a request to the fetcher that owns the URL at which it starts.
void SendToFetcher(const internal::FetchRequest& request, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_FETCH_REQUEST_H_
