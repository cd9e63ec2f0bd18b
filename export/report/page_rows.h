#ifndef PARALLAX_EXPORT_REPORT_PAGE_ROWS_H_
#define PARALLAX_EXPORT_REPORT_PAGE_ROWS_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "parallax/internal/report.pb.h"
#include "parallax/v1/export.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::exports {

// UTF-8 `text`, cut with an ellipsis if it is too long to show.
std::string Excerpt(absl::string_view text, size_t max_bytes = 400);

// A row of the table, with its texts cut short.
internal::ReportPage PageOf(const v1::TableRow& row);
v1::PageDifference Abridged(v1::PageDifference difference);

// Add to the row of an observation's requested URL, and to that of its final URL.
void AddRequest(const v1::PageObservation& seen, internal::ReportPage& row);
void AddFinalPage(const auditor::AuditedPage& page, internal::ReportPage& row);

// Totals with every bin and agent, all at zero.
internal::ReportTotals EmptyTotals(const v1::AuditSettings& settings);

// Call the first for every observation, and the second once for each final URL on the site.
void CountRequest(const v1::PageObservation& seen, internal::ReportTotals& totals);
void CountFinalPage(const auditor::AuditedPage& page, internal::ReportTotals& totals);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_PAGE_ROWS_H_
