#ifndef PARALLAX_EXPORT_REPORT_REPORT_H_
#define PARALLAX_EXPORT_REPORT_REPORT_H_

#include "absl/status/statusor.h"
#include "export/crawl_records.h"
#include "export/report/report_limits.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// Counts all of a crawl and samples it, in flat memory.
absl::StatusOr<internal::Report> BuildReport(const CrawlRecords& source,
                                             const ReportLimits& limits = {});

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_REPORT_H_
