#include "auditor/checks/links/link_cycles.h"

#include <algorithm>
#include <cstdint>

namespace parallax::auditor {
namespace {

// Tarjan's algorithm for strongly connected components, with both of its stacks in scratch storage.
class CycleSearch {
 public:
  CycleSearch(SiteAuditContext& site, const std::function<bool(UrlId)>& is_inside,
              KeyGroups& groups)
      : site_(site),
        is_inside_(is_inside),
        groups_(groups),
        order_(site.scratch),
        path_(site.scratch),
        waiting_(site.scratch) {}

  bool is_under_way() const { return path_size_ > 0; }

  void EnterIfNew(UrlId url) {
    if (order_[url] != 0 || !is_inside_(url)) return;
    order_.Edit(url) = ++visited_;
    path_.Edit(path_size_++) = {.url = url, .lowest = visited_};
    waiting_.Edit(waiting_size_++) = url;
  }

  // Follows one link of the page at the end of the path, or leaves that page.
  void Advance() {
    const Step step = path_[path_size_ - 1];
    const IndexedPage page = site_.now.PageAt(step.url);
    if (step.next_link > page.links.size) return Leave(step);
    ++path_.Edit(path_size_ - 1).next_link;
    const UrlId target = step.next_link == page.links.size
                             ? page.client_redirect
                             : site_.now.links[page.links.begin + step.next_link].target;
    const UrlId end = site_.now.urls[target].final_url;
    if (end == 0) return;
    const uint32_t order = order_[end];
    order == 0 ? EnterIfNew(end) : Lower(order);
  }

 private:
  static constexpr uint32_t kGrouped = UINT32_MAX;

  struct Step {
    UrlId url;
    // The least order of a waiting page that this one reaches.
    uint32_t lowest;
    // One past the links stands for a redirect in the browser.
    uint32_t next_link;
  };

  void Lower(uint32_t order) {
    uint32_t& lowest = path_.Edit(path_size_ - 1).lowest;
    lowest = std::min(lowest, order);
  }

  void Leave(const Step& step) {
    --path_size_;
    if (step.lowest != order_[step.url]) return Lower(step.lowest);
    for (UrlId member = 0; member != step.url;) {
      member = waiting_[--waiting_size_];
      order_.Edit(member) = kGrouped;
      groups_.Add(step.url, member);
    }
  }

  const SiteAuditContext& site_;
  const std::function<bool(UrlId)>& is_inside_;
  KeyGroups& groups_;
  // By URL: when it was entered, counting from 1.
  ScratchArray<uint32_t> order_;
  ScratchArray<Step> path_;
  // The pages that were entered, and have no group yet.
  ScratchArray<UrlId> waiting_;
  uint32_t visited_ = 0;
  uint64_t path_size_ = 0;
  uint64_t waiting_size_ = 0;
};

}  // namespace

// A coroutine must own its arguments, as it outlives the call.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
IncrementalTask FindLinkCycles(SiteAuditContext& site, std::function<bool(UrlId)> is_inside,
                               KeyGroups& groups) {
  CycleSearch search(site, is_inside, groups);
  for (uint32_t number = 1; number <= site.now.page_count(); ++number) {
    search.EnterIfNew(site.now.pages[number].url);
    co_yield kYield;
    while (search.is_under_way()) {
      search.Advance();
      co_yield kYield;
    }
  }
}

}  // namespace parallax::auditor
