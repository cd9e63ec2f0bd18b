#ifndef PARALLAX_COORDINATOR_FRONTIER_SEEDS_H_
#define PARALLAX_COORDINATOR_FRONTIER_SEEDS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "coordinator/site/site.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// Admits one stored chunk of seeds. True after the last.
bool AdmitSeeds(Site& site, runtime::Step& step);
// Whether sitemaps or feeds among the seeds have brought more since.
bool HasMoreSeeds(const Site& site, runtime::Step& step);

// Takes back a seed that has turned out to be a sitemap or a feed, and queues it as one.
void ReadSeedAsList(const std::string& url, Site& site, runtime::Step& step);
// Stores the pages that such a file lists as seeds, and queues the sitemaps.
void AddListedSeeds(const internal::SitemapChunk& chunk, Site& site, runtime::Step& step);

// Notes that a seed gave nothing to audit. The first cause is kept.
void NoteSeedError(absl::string_view url, absl::string_view cause, Site& site);

// Admits one chunk of a folder's files, less those that the crawl has reached under any URL. True
// after the last.
bool AdmitFiles(Site& site, runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_SEEDS_H_
