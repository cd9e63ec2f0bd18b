#ifndef PARALLAX_EXPORT_AUDITED_PAGES_H_
#define PARALLAX_EXPORT_AUDITED_PAGES_H_

#include <functional>

#include "absl/status/status.h"
#include "auditor/engine/audited_page.h"
#include "export/crawl_records.h"

namespace parallax::exports {

// Visits each observation of `crawl` as its audit read it, with any site-wide noindex disregarded.
absl::Status ForEachAuditedPage(
    const CrawlRecords& records, const v1::Crawl& crawl,
    const std::function<absl::Status(const auditor::AuditedPage&)>& visit);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_AUDITED_PAGES_H_
