#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/flags/audit_config.h"
#include "cli/flags/gate_flags.h"
#include "cli/flags/target_flags.h"
#include "cli/print/audit_result.h"
#include "cli/print/crawl_text.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

absl::StatusOr<v1::RunAuditRequest> RequestFor(client::Client& client, const v1::Crawl& crawl,
                                               const Arguments& arguments) {
  v1::RunAuditRequest request;
  request.set_crawl_id(crawl.crawl_id());
  if (!arguments.Given("config") && !arguments.Given("ignore-noindex") &&
      !arguments.Given("staging-hosts")) {
    return request;
  }
  ASSIGN_OR_RETURN(const v1::Summary summary, client.GetSummary(crawl.crawl_id()));
  const v1::AuditSettings& last =
      summary.has_settings() ? summary.settings() : crawl.options().audit();
  // A config file replaces all the stored check settings, but --ignore-noindex is kept.
  v1::AuditSettings settings = arguments.Given("config") ? v1::AuditSettings() : last;
  settings.set_ignore_noindex(last.ignore_noindex());
  ASSIGN_OR_RETURN(*request.mutable_settings(), ApplyAuditConfig(arguments, std::move(settings)));
  return request;
}

absl::StatusOr<ExitCode> RunAuditAgain(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  RETURN_IF_ERROR(ApplyAuditConfig(arguments).status());
  ASSIGN_OR_RETURN(const exports::GateRules gate, GateRulesOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  ASSIGN_OR_RETURN(const v1::Crawl crawl, client->GetCrawl(arguments.Text("crawl")));
  if (crawl.state() == v1::CRAWL_STATE_FAILED) {
    PrintProblem(absl::StrCat("the crawl failed: ", crawl.reason()));
    return ExitCode::kFailed;
  }
  PrintMessage(absl::StrCat("Auditing the crawl of ", SeedsText(crawl)));
  RETURN_IF_ERROR(PrintPartialCoverage(*client, crawl));
  ASSIGN_OR_RETURN(v1::RunAuditRequest request, RequestFor(*client, crawl, arguments));
  RETURN_IF_ERROR(client->RunAudit(std::move(request)).status());
  return PrintAuditResult(*client, crawl, target, gate);
}

}  // namespace

Command AuditCommand() {
  FlagGroup gate = GateFlags();
  gate.flags.push_back({.name = "accept-mass-changes", .help = "Let a crawl that shrank pass"});
  return {.name = "audit",
          .summary = "Run the checks again on a stored crawl, with no request",
          .description =
              "It replaces the crawl's findings. With --config it judges by that file; with no "
              "settings it keeps those of the crawl's last audit.",
          .groups = {{"Flags", {CrawlIdFlag()}}, AuditFlags(), gate, TargetFlags()},
          .examples = {"--config parallax.toml", "--fail-on warning --baseline known.jsonl"},
          .run = RunAuditAgain};
}

}  // namespace parallax::cli
