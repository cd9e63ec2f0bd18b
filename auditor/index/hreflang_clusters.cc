#include "auditor/index/hreflang_clusters.h"

#include <algorithm>

namespace parallax::auditor {

IncrementalTask FindClusters(SiteAuditContext& site) {
  if (site.strings.codes.count() == 0) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    for (const IndexedAlternate& alternate : site.now.AlternatesOf(page).all) {
      const UrlId own = ClusterOf(page.url, site);
      const UrlId other = ClusterOf(alternate.target, site);
      if (own != other) site.cluster_parents.Edit(std::max(own, other)) = std::min(own, other);
    }
  });
}

// Union-find, with path halving.
UrlId ClusterOf(UrlId url, SiteAuditContext& site) {
  while (const UrlId parent = site.cluster_parents[url]) {
    const UrlId grandparent = site.cluster_parents[parent];
    if (grandparent == 0) return parent;
    site.cluster_parents.Edit(url) = grandparent;
    url = grandparent;
  }
  return url;
}

}  // namespace parallax::auditor
