#include <unistd.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/catalogue.h"
#include "base/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/catalogue_text.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/target.h"
#include "export/tables/record_writer.h"

namespace parallax::cli {
namespace {

constexpr size_t kProseColumns = 80;

absl::StatusOr<std::vector<v1::Check>> ChecksNamed(const std::vector<std::string>& ids) {
  if (ids.empty()) return auditor::Catalogue();
  std::vector<v1::Check> checks;
  for (const std::string& id : ids) {
    RETURN_IF_ERROR(auditor::ValidateCheckId(id));
    checks.push_back(*std::ranges::find(auditor::Catalogue(), id, &v1::Check::id));
  }
  return checks;
}

std::string ChecksJson(const std::vector<v1::Check>& checks) {
  std::string text;
  const std::unique_ptr<exports::RecordWriter> writer = exports::MakeJsonLinesWriter(text);
  for (const v1::Check& check : checks) writer->Write({&check});
  return text;
}

std::string ChecksText(const std::vector<v1::Check>& checks, const Arguments& arguments) {
  const Style style = Style::ForStdout();
  const std::optional<size_t> terminal = TerminalWidth(STDOUT_FILENO);
  if (arguments.operands.empty()) {
    // In a pipe each check is one line, for grep.
    return absl::StrCat(CatalogueText(terminal.value_or(std::string::npos), style), "\n",
                        checks.size(), " checks. To explain one: ", arguments.program,
                        " checks ID\n");
  }
  const size_t width = std::min(terminal.value_or(kProseColumns), kProseColumns);
  std::string text;
  for (const v1::Check& check : checks) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", CheckExplanation(check, width, style));
  }
  return text;
}

absl::StatusOr<ExitCode> RunChecks(const Arguments& arguments) {
  if (arguments.Switch("markdown")) {
    if (!arguments.operands.empty() || arguments.SourceOf("json") == Source::kCommandLine) {
      return absl::InvalidArgumentError("--markdown takes neither an id nor --json");
    }
    RETURN_IF_ERROR(Print(CatalogueMarkdown()));
    return ExitCode::kDone;
  }
  ASSIGN_OR_RETURN(const std::vector<v1::Check> checks, ChecksNamed(arguments.operands));
  RETURN_IF_ERROR(
      Print(arguments.Switch("json") ? ChecksJson(checks) : ChecksText(checks, arguments)));
  return ExitCode::kDone;
}

}  // namespace

Command ChecksCommand() {
  FlagGroup where = TargetFlags();
  where.title = "Accepted as by every command, and not needed";
  return {.name = "checks",
          .operands = "[ID...]",
          .summary = "List the checks, or explain some",
          .description = "It needs no data directory and no server.",
          .groups = {{"Flags",
                      {{.name = "json", .help = "Print one JSON object for each check"},
                       {.name = "markdown", .help = "Print the manual's page of checks"}}},
                     where},
          .examples = {"parity-content-js-only"},
          .run = RunChecks};
}

}  // namespace parallax::cli
