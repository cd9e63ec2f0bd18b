#ifndef PARALLAX_COORDINATOR_FRONTIER_ADMISSION_H_
#define PARALLAX_COORDINATOR_FRONTIER_ADMISSION_H_

#include <string>

#include "absl/strings/string_view.h"
#include "coordinator/frontier/skipping.h"
#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Admits a URL to the frontier, once for each crawl and without its session id, or records why
// not. True if it did so now. `calendar` is the chain that the URL continues.
bool AdmitOrSkip(DiscoveredUrl found, Site& site, runtime::Step& step,
                 const internal::CalendarChain* calendar = nullptr);

// Takes back an admitted URL that will have no observation, and skips it for `reason` if there is
// one.
void Withdraw(const std::string& url, absl::string_view reason, Site& site, runtime::Step& step);

// Takes an admitted page back if options that came with a resume rule it out. True if it did.
// `in_flight` tasks were leased before it.
bool WithdrawIfExcluded(const std::string& url, int in_flight, Site& site, runtime::Step& step);

// Each `Admit` function handles one batch of URLs, and returns true after the last.
bool AdmitSitemapUrls(Site& site, runtime::Step& step);
bool AdmitKnownPages(Site& site, runtime::Step& step);
// Tries the skipped URLs again, from `SiteRun.skipped_cursor`.
bool AdmitSkippedUrls(Site& site, runtime::Step& step);

// Whether a limit, as opposed to the user's choice of scope, has left URLs out.
bool HitLimit(const v1::CrawlCounts& counts);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_ADMISSION_H_
