#include "auditor/index/hreflang_clusters.h"

#include "auditor/index/storage/disjoint_sets.h"

namespace parallax::auditor {

IncrementalTask FindClusters(SiteAuditContext& site) {
  if (site.strings.codes.count() == 0) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    for (const IndexedAlternate& alternate : site.now.AlternatesOf(page).all) {
      JoinSets(page.url, alternate.target, site.cluster_parents);
    }
  });
}

UrlId ClusterOf(UrlId url, SiteAuditContext& site) { return SetOf(url, site.cluster_parents); }

}  // namespace parallax::auditor
