#include "auditor/stage/earlier_crawl.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "auditor/stage/segments.h"
#include "runtime/facts/baseline.h"
#include "runtime/facts/page_answer.h"

namespace parallax::auditor {
namespace {

// Seeds are fetched first, so they are in the segments before the first that has other pages.
bool HasReadItsSeeds(const EarlierCrawl& crawl, runtime::StoreReader& store,
                     runtime::BodyStore& bodies) {
  bool has_usable_seed = false;
  bool is_past_seeds = false;
  for (uint64_t number = 0; number < crawl.state.segment_count() && !is_past_seeds; ++number) {
    internal::SegmentEntry entry;
    if (!store.Read(crawl.id.SegmentKey(number), entry)) return false;
    StoredSegment segment;
    store.Fail(segment.ReadOrNothing(entry, bodies));
    if (!store.status().ok()) return false;
    for (const v1::PageObservation& seen : segment->observations()) {
      if (seen.discovery() != v1::DISCOVERY_SEED) {
        is_past_seeds = has_usable_seed;
      } else if (runtime::IsUnanswered(seen)) {
        return false;
      } else {
        has_usable_seed |= seen.status_code() / 100 == 2;
      }
    }
  }
  return has_usable_seed;
}

// The coordinator decides. That of release 0.1.0 did not, so its crawls are judged by what they
// left.
bool IsWhole(const EarlierCrawl& crawl, runtime::StoreReader& store, runtime::BodyStore& bodies) {
  const internal::SiteEnded& ended = crawl.state.ended();
  if (ended.has_whole()) return ended.whole();
  return !ended.hit_limit() && !crawl.is_list && HasReadItsSeeds(crawl, store, bodies);
}

}  // namespace

std::vector<EarlierCrawl> ComparableCrawls(const SiteCrawl& id, const v1::CrawlOptions& options,
                                           runtime::StoreReader& store) {
  std::vector<EarlierCrawl> crawls;
  const std::string prefix = id.HistoryPrefix();
  store.ForEach(prefix, [&](const runtime::Entry& entry) {
    SiteCrawl other = {id.project, entry.key.substr(prefix.size()), id.site};
    if (other.crawl >= id.crawl) return false;
    internal::AuditState state;
    internal::AuditConfig config;
    store.Read(other.Key(AuditTable::kState), state);
    store.Read(other.Key(AuditTable::kConfig), config);
    const v1::CrawlOptions& then = config.started().options();
    if (state.audited() && !state.ended().cancelled() && !state.forgetting() &&
        state.segment_count() > 0 && then.user_agent() == options.user_agent() &&
        then.render() == options.render()) {
      crawls.push_back(
          {.id = std::move(other),
           .state = std::move(state),
           .is_list = then.list(),
           .covers = runtime::Covers(then, options),
           .ignored_noindex = then.audit().ignore_noindex() || config.settings().ignore_noindex()});
    }
    return true;
  });
  std::ranges::reverse(crawls);
  return crawls;
}

std::optional<EarlierCrawl> FindEarlierCrawl(const SiteCrawl& id, const v1::CrawlOptions& options,
                                             runtime::StoreReader& store,
                                             runtime::BodyStore& bodies) {
  std::optional<EarlierCrawl> narrower;
  for (EarlierCrawl& crawl : ComparableCrawls(id, options, store)) {
    if ((narrower && !crawl.covers) || !IsWhole(crawl, store, bodies)) continue;
    if (crawl.covers) return std::move(crawl);
    narrower = std::move(crawl);
  }
  return narrower;
}

}  // namespace parallax::auditor
