#ifndef PARALLAX_EXPORT_XLSX_SUMMARY_SHEET_H_
#define PARALLAX_EXPORT_XLSX_SUMMARY_SHEET_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "export/crawl_records.h"
#include "export/pages/page_table.h"
#include "export/xlsx/xlsx_file.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// The workbook's first sheet: what was crawled, how much was found, and what to fix first.
absl::Status WriteSummarySheet(const CrawlRecords& records, const PageTable& table,
                               const std::vector<internal::ReportIssue>& issues,
                               const std::optional<internal::ReportComparison>& comparison,
                               XlsxFile& file);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_XLSX_SUMMARY_SHEET_H_
