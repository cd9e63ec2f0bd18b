#ifndef PARALLAX_AUDITOR_TABLE_LINK_MEASURES_H_
#define PARALLAX_AUDITOR_TABLE_LINK_MEASURES_H_

#include <cstdint>
#include <optional>

#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/table/site_graph.h"

namespace parallax::auditor {

// What the links of a whole site say of each URL. The graph must have kept its links, and outlive
// this.
class LinkMeasures {
 public:
  explicit LinkMeasures(SiteGraph& graph);

  // These are the columns of `v1::PageRow`.
  std::optional<uint32_t> DepthOf(UrlId url) const;
  uint32_t InlinksOf(UrlId url) const { return counts_[url].inlinks; }
  uint32_t OutlinksOf(UrlId url) const { return counts_[url].outlinks; }
  double ScoreOf(UrlId url) const;

 private:
  struct Counts {
    uint32_t inlinks;
    uint32_t outlinks;
    // The last page that was counted among the inlinks.
    UrlId last_source;
  };
  // A page, and the pages that it passes rank to.
  struct Voter {
    UrlId url;
    uint32_t votes;
  };

  void CountLinksOf(UrlId source);
  void Walk();
  void Reach(UrlId url, uint32_t level, ScratchArray<UrlId>& queue);
  void Rank();

  SiteGraph& graph_;
  ScratchArray<Counts> counts_;
  // The depth plus one.
  ScratchArray<uint32_t> levels_;
  ScratchArray<Voter> voters_;
  // Those of each voter in turn.
  ScratchArray<UrlId> votes_;
  // What a page gets from others, in fixed point, so that the order of the sums does not matter.
  ScratchArray<uint64_t> ranks_;
  uint64_t highest_rank_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TABLE_LINK_MEASURES_H_
