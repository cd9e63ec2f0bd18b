#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "cli/commands/commands.h"
#include "cli/flags/record_output.h"
#include "cli/flags/target_flags.h"
#include "cli/print/audit_result.h"
#include "cli/print/file_format.h"
#include "cli/print/severity.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/target.h"
#include "export/selection.h"
#include "export/sqlite/sqlite_export.h"
#include "export/tables/kinds.h"
#include "re2/re2.h"

namespace parallax::cli {
namespace {

// Checks the filters. `crawl_id` is left for the caller to fill in.
absl::StatusOr<exports::ExportSelection> SelectionOf(const Arguments& arguments) {
  exports::ExportSelection selection = {
      .url_pattern = std::make_shared<const RE2>(arguments.Text("url"), RE2::Quiet),
      .include_tombstones = arguments.Switch("include-tombstones"),
      .with_text = arguments.Switch("with-text"),
      .with_markdown = arguments.Switch("with-markdown")};
  if (const RE2& pattern = *selection.url_pattern; !pattern.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--url \"", pattern.pattern(), "\" is not a regular expression: ", pattern.error()));
  }
  for (const std::string& id : arguments.List("check")) selection.finding_filter.add_check_ids(id);
  for (const std::string& word : arguments.List("severity")) {
    selection.finding_filter.add_severities(*SeverityNamed(word));
  }
  return selection;
}

using enum FlagType;

constexpr absl::string_view kSqlite = "sqlite";

FlagGroup OutputFlags() {
  FlagGroup group = RecordOutputFlags();
  group.flags.insert(
      group.flags.end(),
      {{.name = "with-text", .help = "For pages: add each one's main text and its hash"},
       {.name = "with-markdown", .help = "For pages: add each one's main content as Markdown"}});
  return group;
}

FlagGroup FilterFlags() {
  return {"Filters",
          {CrawlIdFlag(),
           {.name = "url",
            .type = kText,
            .placeholder = "RE",
            .help = "Only URLs that contain a match"},
           {.name = "check",
            .type = kText,
            .placeholder = "ID",
            .repeat = Repeat::kWithCommas,
            .help = "Only findings of this check"},
           {.name = "severity",
            .type = kChoice,
            .choices = {"error", "warning", "notice"},
            .repeat = Repeat::kWithCommas,
            .help = "Only findings of this severity"},
           {.name = "include-tombstones", .help = "For pages: the deleted ones too"}}};
}

// One config file serves every kind, so only the command line can be wrong.
absl::Status CheckFlags(const Arguments& arguments, const std::vector<absl::string_view>& apply) {
  for (const absl::string_view flag : {"format", "with-text", "with-markdown", "crawl", "check",
                                       "severity", "include-tombstones"}) {
    if (arguments.SourceOf(flag) == Source::kCommandLine && std::ranges::count(apply, flag) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("--", flag, " does not apply to ", arguments.operands[0]));
    }
  }
  return absl::OkStatus();
}

absl::Status WriteLines(client::Client& client, const exports::ExportKind& kind,
                        const exports::ExportSelection& selection, const Arguments& arguments) {
  return WriteRecords(arguments, kind.Types(selection), [&](const exports::RecordSink& write) {
    return kind.list(client, selection, write);
  });
}

absl::Status WriteDatabase(client::Client& client, const exports::ExportSelection& selection,
                           const std::string& path) {
  ASSIGN_OR_RETURN(const exports::SqliteTotals totals,
                   exports::ExportSqlite(client, selection, path));
  if (totals.oversized > 0) {
    PrintProblem(absl::StrCat("the file has ", base::Counted(totals.oversized, "row"), " over the ",
                              base::RoughBytes(exports::kD1StatementBytes),
                              " that Cloudflare D1 imports"));
  }
  PrintMessage(absl::StrCat("Wrote ", base::Counted(totals.pages, "page"), ", ",
                            base::Counted(totals.links, "link"), " and ",
                            base::Counted(totals.findings, "finding"), " to ", path));
  return absl::OkStatus();
}

absl::StatusOr<ExitCode> RunExport(const Arguments& arguments) {
  const auto kind =
      std::ranges::find(exports::ExportKinds(), arguments.operands[0], &exports::ExportKind::name);
  const bool is_sqlite = kind == exports::ExportKinds().end();
  RETURN_IF_ERROR(is_sqlite ? CheckFlags(arguments, {"crawl", "check", "severity"})
                            : CheckFlags(arguments, kind->flags));
  if (is_sqlite && !NamesFile(arguments.Text("output"))) {
    return absl::InvalidArgumentError("export sqlite needs a file to write: -o crawl.db");
  }
  RETURN_IF_ERROR(CheckExtension(arguments.Text("output"),
                                 is_sqlite ? kSqliteFormat : FormatOfLines(arguments)));
  ASSIGN_OR_RETURN(exports::ExportSelection selection, SelectionOf(arguments));
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToRead(target));
  ASSIGN_OR_RETURN(const v1::Crawl crawl, client->GetCrawl(arguments.Text("crawl")));
  RETURN_IF_ERROR(PrintPartialCoverage(*client, crawl));
  selection.crawl_id = crawl.crawl_id();
  selection.warn = PrintProblem;
  RETURN_IF_ERROR(is_sqlite ? WriteDatabase(*client, selection, arguments.Text("output"))
                            : WriteLines(*client, *kind, selection, arguments));
  return ExitCode::kDone;
}

}  // namespace

Command ExportCommand() {
  Command command = {.name = "export",
                     .operands = "KIND",
                     .summary = "Write a crawl's records as JSON Lines, CSV or SQLite",
                     .groups = {OutputFlags(), FilterFlags(), TargetFlags()},
                     .examples = {"issues -o issues.csv", "findings --severity error --url /blog/",
                                  "pages --with-text -o pages.jsonl", "sqlite -o crawl.db"},
                     .run = RunExport};
  const auto add = [&](absl::string_view kind, absl::string_view summary) {
    command.operand_choices.push_back(kind);
    absl::StrAppend(&command.description, kind, ": ", summary, ".\n");
  };
  for (const exports::ExportKind& kind : exports::ExportKinds()) add(kind.name, kind.summary);
  add(kSqlite, "a database of pages, links, structured data, hreflang and findings");
  return command;
}

}  // namespace parallax::cli
