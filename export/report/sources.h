#ifndef PARALLAX_EXPORT_REPORT_SOURCES_H_
#define PARALLAX_EXPORT_REPORT_SOURCES_H_

#include "absl/status/status.h"
#include "export/crawl_records.h"
#include "export/report/report_limits.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// Lists the pages that link to each URL that the report has, or load it.
absl::Status AddSources(const CrawlRecords& records, const ReportLimits& limits,
                        internal::Report& report);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_SOURCES_H_
