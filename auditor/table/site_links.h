#ifndef PARALLAX_AUDITOR_TABLE_SITE_LINKS_H_
#define PARALLAX_AUDITOR_TABLE_SITE_LINKS_H_

#include <functional>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "auditor/table/site_graph.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/export.pb.h"

namespace parallax::auditor {

// Gives the links of one site's crawl with what became of their targets, in flat memory. Give it
// every segment first, and then the observations again.
class SiteLinks {
 public:
  // `filter` must outlive it. Its URL pattern is left to the caller.
  explicit SiteLinks(const v1::ListLinksRequest& filter);

  void Read(const internal::Segment& segment) { graph_.Read(segment); }

  // `visit` may take the link's contents.
  absl::Status ForEachLinkOf(const v1::PageObservation& seen,
                             const std::function<absl::Status(v1::PageLink&)>& visit);

 private:
  const v1::ListLinksRequest& filter_;
  SiteGraph graph_;
  absl::flat_hash_set<UrlId> wanted_targets_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TABLE_SITE_LINKS_H_
