#include "export/audited_pages.h"

#include <string>

#include "absl/container/flat_hash_map.h"
#include "auditor/stage/noindex_counts.h"
#include "base/status_macros.h"

namespace parallax::exports {

absl::Status ForEachAuditedPage(
    const CrawlRecords& records, const v1::Crawl& crawl,
    const std::function<absl::Status(const auditor::AuditedPage&)>& visit) {
  const v1::AuditSettings& settings = crawl.options().audit();
  absl::flat_hash_map<std::string, internal::NoindexCounts> counts_by_site;
  if (settings.ignore_noindex()) {
    RETURN_IF_ERROR(records.observations(crawl.crawl_id(), [&](const v1::PageObservation& seen) {
      auditor::CountNoindex(seen, counts_by_site[seen.site_id()]);
      return absl::OkStatus();
    }));
  }
  return records.observations(crawl.crawl_id(), [&](const v1::PageObservation& seen) {
    return visit(auditor::AuditedPage(seen, settings,
                                      auditor::SiteWideNoindexOf(counts_by_site[seen.site_id()])));
  });
}

}  // namespace parallax::exports
