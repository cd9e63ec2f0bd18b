#include "cli/print/audit_result.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/print/crawl_text.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/crawl_state.h"

namespace parallax::cli {

absl::StatusOr<ExitCode> PrintAuditResult(client::Client& client, const v1::Crawl& crawl,
                                          const client::Target& target, FindingGate& gate) {
  ASSIGN_OR_RETURN(const v1::Summary summary, client.GetSummary(crawl.crawl_id()));
  if (gate.has_baseline()) {
    v1::ListFindingsRequest request;
    request.set_crawl_id(crawl.crawl_id());
    RETURN_IF_ERROR(client.ListFindings(std::move(request), [&](const v1::Finding& finding) {
      gate.Add(finding);
      return absl::OkStatus();
    }));
  }
  const Style style = Style::ForStdout();
  std::string text = "\n" + SummaryText(crawl, summary, target, style);
  if (crawl.state() == v1::CRAWL_STATE_PAUSED) {
    absl::StrAppend(&text, "\n", HowToResume(crawl, target), "\n");
  }
  const GateVerdict verdict = gate.Judge(crawl, summary, style);
  absl::Status printed = Print(text + verdict.text);
  // A reader that leaves early must not turn a failure into a pass.
  if (!printed.ok() && !IsClosedPipe(printed)) return printed;
  if (verdict.exit_code == ExitCode::kFailed) {
    PrintProblem("--fail-on cannot pass a crawl that is only partly audited");
  }
  return verdict.exit_code;
}

}  // namespace parallax::cli
