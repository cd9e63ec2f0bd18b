#ifndef PARALLAX_EXPORT_REPORT_REPORT_H_
#define PARALLAX_EXPORT_REPORT_REPORT_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "export/crawl_records.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// How many to list.
struct ReportLimits {
  // Shared among the issues, so that small ones are listed whole.
  size_t findings = 3000;
  // Besides those that a listed finding names.
  size_t pages = 2000;
  // Shared evenly among the listed pages.
  size_t links = 15000;
};

// Counts all of a crawl and samples it, in flat memory.
absl::StatusOr<internal::Report> BuildReport(const CrawlRecords& source,
                                             const ReportLimits& limits = {});

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_REPORT_H_
