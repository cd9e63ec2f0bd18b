#include "auditor/stage/earlier_crawl.h"

#include <string>
#include <utility>

#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

std::optional<EarlierCrawl> FindEarlierCrawl(const SiteCrawl& id, const v1::CrawlOptions& options,
                                             runtime::StoreReader& store) {
  EarlierCrawl latest;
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
        then.user_agent() == options.user_agent() && then.render() == options.render()) {
      latest = {.id = std::move(other), .segment_count = state.segment_count()};
    }
    return true;
  });
  if (latest.segment_count == 0) return std::nullopt;
  return latest;
}

}  // namespace parallax::auditor
