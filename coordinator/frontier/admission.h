#ifndef PARALLAX_COORDINATOR_FRONTIER_ADMISSION_H_
#define PARALLAX_COORDINATOR_FRONTIER_ADMISSION_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// A URL that the crawl has come across.
struct DiscoveredUrl {
  absl::string_view href;
  v1::Discovery discovery = v1::DISCOVERY_LINK;
  std::optional<uint32_t> depth;
  absl::string_view referrer;
  bool nofollow = false;
};

// Admits a URL to the frontier, once for each crawl, or records why not.
void AdmitOrSkip(const DiscoveredUrl& found, Site& site, runtime::Step& step);

// Takes an admitted page back if options that came with a resume rule it out. True if it did.
// `in_flight` tasks were leased before it.
bool WithdrawIfExcluded(const std::string& url, int in_flight, Site& site, runtime::Step& step);

// Each `Admit` function handles one batch of URLs, and returns true after the last.
bool AdmitSeeds(Site& site, runtime::Step& step);
bool AdmitSitemapUrls(Site& site, runtime::Step& step);
bool AdmitKnownPages(Site& site, runtime::Step& step);
// Tries the skipped URLs again, from `SiteRun.skipped_cursor`.
bool AdmitSkippedUrls(Site& site, runtime::Step& step);

// Whether a limit, as opposed to the user's choice of scope, has left URLs out.
bool HitLimit(const v1::CrawlCounts& counts);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_ADMISSION_H_
