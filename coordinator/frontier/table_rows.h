#ifndef PARALLAX_COORDINATOR_FRONTIER_TABLE_ROWS_H_
#define PARALLAX_COORDINATOR_FRONTIER_TABLE_ROWS_H_

#include "coordinator/site/site.h"
#include "parallax/internal/frontier.pb.h"
#include "parallax/v1/observation.pb.h"
#include "runtime/stage/stage.h"

// A site's rows of the redirect map and of the Search Console table. They come with its seeds, and
// their URLs are admitted after those of links and sitemaps, which give a page its depth.
namespace parallax::coordinator {

// Does nothing if the chunk has no rows.
void StoreTableRows(const internal::SeedChunk& chunk, Site& site, runtime::Step& step);

// Admits the URLs of one stored chunk, and tells the auditor of their clicks. True after the last.
// Unless `admits_search_traffic`, only those of the redirect map are admitted.
bool AdmitTableRows(bool admits_search_traffic, Site& site, runtime::Step& step);

// Sets `mapped_url`, if the requested URL is an old URL of the redirect map.
void NoteMappedUrl(const Site& site, runtime::Step& step, v1::PageObservation& seen);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_TABLE_ROWS_H_
