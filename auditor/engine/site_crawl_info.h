#ifndef PARALLAX_AUDITOR_ENGINE_SITE_CRAWL_INFO_H_
#define PARALLAX_AUDITOR_ENGINE_SITE_CRAWL_INFO_H_

#include <string>

#include "auditor/engine/configured_checks.h"
#include "parallax/internal/site_events.pb.h"

namespace parallax::auditor {

// What is known of a site's crawl besides its segments.
struct SiteCrawlInfo {
  const ConfiguredChecks& checks;
  internal::SiteStarted started;
  // The crawl ran to its end, hit no limit and lost nothing.
  // A segment that turns out to be lost clears it.
  bool saw_all_urls = false;
  // There is an earlier, whole crawl of the site with the same user agent and render mode.
  bool has_earlier_crawl = false;
  // That crawl was made, or last audited, with `ignore_noindex`.
  bool earlier_ignored_noindex = false;
  // An empty folder, which is removed after the analysis.
  std::string scratch_folder;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_SITE_CRAWL_INFO_H_
