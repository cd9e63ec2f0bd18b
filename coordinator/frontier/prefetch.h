#ifndef PARALLAX_COORDINATOR_FRONTIER_PREFETCH_H_
#define PARALLAX_COORDINATOR_FRONTIER_PREFETCH_H_

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Keeps a site busy while a slow page holds up the links of later ones (see link_order.h). What
// those links lead to is fetched ahead, and each answer is kept until its page is admitted, so it
// changes nothing in the results.

// Under a limit on pages or depth, the slow page may yet decide what is left out.
bool MayPrefetch(const v1::CrawlOptions& options);

// If the site is held up and idle, prefetches for a batch of waiting links. Returns when to be
// called again.
absl::Time PrefetchIfStalled(Site& site, runtime::Step& step);

// Prefetches for links that have just arrived, if the site is held up.
void PrefetchLinks(const internal::Outlinks& links, Site& site, runtime::Step& step);

// For a page that is being admitted: true if it needs no task, because a prefetch answers for it.
bool ClaimPrefetch(internal::PageRecord& record, Site& site, runtime::Step& step);

// Keeps an accepted result if it is that of a prefetch whose page is not admitted. True if it did.
bool KeepIfPrefetched(const internal::Extracted& result, Site& site, runtime::Step& step);

// Forgets the prefetch of `url`, if there is one.
void ForgetPrefetch(const std::string& url, Site& site, runtime::Step& step);

// A batch of the kept results whose pages have been admitted. Each is given once.
std::vector<internal::Extracted> TakeClaimedResults(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_PREFETCH_H_
