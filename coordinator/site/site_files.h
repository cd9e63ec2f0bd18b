#ifndef PARALLAX_COORDINATOR_SITE_SITE_FILES_H_
#define PARALLAX_COORDINATOR_SITE_SITE_FILES_H_

#include <string>

#include "absl/strings/string_view.h"
#include "coordinator/site/site.h"
#include "runtime/facts/fetch_error.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

bool ReadsSitemaps(const v1::CrawlOptions& options);

// The tasks that end in no observation. Each is queued once for a crawl, however often it is asked.

// Queues the robots.txt and llms.txt of the origin of `href`.
void QueueOriginFiles(absl::string_view href, Site& site, runtime::Step& step);

// Spares the crawl that task, for an origin whose robots.txt a page has found unreachable after all
// its retries. False if the task was queued or spared before.
bool MarkOriginFilesKnown(absl::string_view href, Site& site, runtime::Step& step);

// The files of the origin of a page that has `unreachable_robots_txt`.
internal::OriginFiles UnreachableOriginFiles(const internal::ExtractedPage& page);

// Queues probes of a page's og:image under `no_resources`, and with `check_external` of its
// external links.
void QueueProbes(const v1::PageObservation& seen, Site& site, runtime::Step& step);

// Queues the sitemaps that robots.txt names, or else /sitemap.xml.
void QueueSitemapsOf(const internal::OriginFiles& files, Site& site, runtime::Step& step);

// Queues a sitemap that the user named, if the crawl reads sitemaps.
void QueueSitemap(const std::string& url, Site& site, runtime::Step& step);

// Queues a sitemap or feed whose URLs are seeds. Its lease has `is_seed`.
void QueueSeedList(const std::string& url, Site& site, runtime::Step& step);

// The files of an origin that could not be asked for them.
internal::OriginFiles UnreadOriginFiles(absl::string_view href, const runtime::FetchError& error);

// Notes the listed pages for later, and queues the listed sitemaps.
void QueueSitemapEntries(const internal::SitemapChunk& chunk, Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_SITE_SITE_FILES_H_
