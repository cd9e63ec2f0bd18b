#ifndef PARALLAX_EXPORT_REPORT_PAGE_ROWS_H_
#define PARALLAX_EXPORT_REPORT_PAGE_ROWS_H_

#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "parallax/internal/report.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::exports {

// UTF-8 `text`, cut with an ellipsis if it is too long to show.
std::string Excerpt(absl::string_view text);

// The final URL of an observation, and the requested URL of one that was redirected. Issues and
// links are left empty.
internal::ReportPage FinalPageRow(const auditor::AuditedPage& page);
internal::ReportPage RedirectRow(const v1::PageObservation& seen);

// Totals with every bin and agent, all at zero.
internal::ReportTotals EmptyTotals(const v1::AuditSettings& settings);

// Call the first for every observation, and the second once for each final URL on the site.
void CountRequest(const v1::PageObservation& seen, internal::ReportTotals& totals);
void CountFinalPage(const auditor::AuditedPage& page, internal::ReportTotals& totals);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_PAGE_ROWS_H_
