#ifndef PARALLAX_AUDITOR_INDEX_LINK_GRAPH_H_
#define PARALLAX_AUDITOR_INDEX_LINK_GRAPH_H_

#include <cstdint>
#include <functional>

#include "absl/strings/string_view.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// Sets the context's `link_status` and its counts of unread and unrendered pages.
IncrementalTask MarkLinkedUrls(SiteAuditContext& site);

// Asks `is_faulty` about each target of an internal link, and then calls `visit` for each faulty
// one with the pages that link to it.
IncrementalTask EachFaultyLinkTarget(SiteAuditContext& site,
                                     std::function<bool(UrlId, const IndexedUrl&)> is_faulty,
                                     std::function<void(UrlId, const UrlSample& sources)> visit);
// A fault of a link's target. `problem` completes "3 pages link to this URL, which".
Fault LinkFault(absl::string_view problem, const UrlSample& sources);

// A breadth-first search of the internal links. Redirects, also in the browser, add no depth.
class LinkWalk {
 public:
  enum class Graph : uint8_t { kRaw, kRendered, kRenderedAndHreflang };

  // The rendered graph has the raw links too, as search engines take both.
  LinkWalk(SiteAuditContext& site, Graph graph)
      : site_(site), graph_(graph), levels_(site.scratch), queue_(site.scratch) {}

  void StartAt(UrlId url) { Reach(url, 1); }
  IncrementalTask Run();

  bool has_start() const { return queue_.size() > 0; }
  bool Reached(UrlId url) const { return levels_[url] != 0; }
  // Links on the shortest way to a URL that was reached.
  uint32_t DepthOf(UrlId url) const { return levels_[url] - 1; }

 private:
  void Reach(UrlId url, uint32_t level);

  const SiteAuditContext& site_;
  Graph graph_;
  // The depth plus one.
  ScratchArray<uint32_t> levels_;
  ScratchArray<UrlId> queue_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_LINK_GRAPH_H_
