#include "cli/print/audit_result.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/print/crawl_text.h"
#include "cli/print/gate_text.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/crawl_state.h"
#include "export/comparison/comparison.h"
#include "export/crawl_records.h"

namespace parallax::cli {

absl::StatusOr<ExitCode> PrintAuditResult(client::Client& client, const v1::Crawl& crawl,
                                          const client::Target& target,
                                          const exports::GateRules& rules) {
  ASSIGN_OR_RETURN(const exports::CrawlRecords records,
                   exports::OpenCrawlRecords(client, crawl, [](const absl::Status& loss) {
                     PrintProblem(loss.message());
                   }));
  ASSIGN_OR_RETURN(const auto comparison, exports::FindingComparison(records).Compare());
  ASSIGN_OR_RETURN(const exports::GateVerdict verdict, exports::DecideGate(rules, records));
  const Style style = Style::ForStdout();
  std::string text = "\n" + SummaryText(crawl, records.summary, target, style, comparison);
  if (crawl.state() == v1::CRAWL_STATE_PAUSED) {
    absl::StrAppend(&text, "\n", HowToResume(crawl, target), "\n");
  }
  absl::Status printed = Print(text + GateText(rules, verdict, records.summary, style));
  // A reader that leaves early must not turn a failure into a pass.
  if (!printed.ok() && !IsClosedPipe(printed)) return printed;
  if (verdict.outcome == exports::GateVerdict::Outcome::kUndecided) {
    PrintProblem("the gate is undecided: " + verdict.gaps.front().cause);
    return ExitCode::kFailed;
  }
  return verdict.outcome == exports::GateVerdict::Outcome::kFailed ? ExitCode::kFindings
                                                                   : ExitCode::kDone;
}

absl::Status PrintPartialCoverage(client::Client& client, const v1::Crawl& crawl) {
  if (crawl.state() == v1::CRAWL_STATE_FINISHED) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::Summary summary, client.GetSummary(crawl.crawl_id()));
  if (const std::optional<std::string> coverage = client::PartialCoverage(crawl, summary)) {
    PrintProblem(*coverage);
  }
  return absl::OkStatus();
}

}  // namespace parallax::cli
