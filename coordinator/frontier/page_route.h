#ifndef PARALLAX_COORDINATOR_FRONTIER_PAGE_ROUTE_H_
#define PARALLAX_COORDINATOR_FRONTIER_PAGE_ROUTE_H_

#include <string>

#include "coordinator/site/site.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Takes a leased page through its requests. Redirects come back one by one, so that a URL to which
// several tasks lead is downloaded and rendered once. Under RENDER_MODE_SAMPLE a page comes back
// unrendered, and goes out again if it is to be a sample.

void RequestPage(internal::Lease lease, Site& site, runtime::Step& step);

// True if `result` is only a stage on its page's way, and has been dealt with.
bool ContinuePage(internal::Extracted& result, Site& site, runtime::Step& step);

// Call it after any other result. If that has settled the lease with this key, the pages that
// waited for it go on. `accepted` is the page that the lease ended in, if any, with sorted links.
void EndPage(const std::string& key, const internal::ExtractedPage* accepted, Site& site,
             runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_PAGE_ROUTE_H_
