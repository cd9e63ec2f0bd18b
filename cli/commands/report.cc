#include "export/report/report.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/version.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/file_format.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/crawl_state.h"
#include "client/target.h"
#include "export/report/html.h"

namespace parallax::cli {
namespace {

struct OpenCrawl {
  std::unique_ptr<client::Client> client;
  exports::CrawlRecords records;
};

// Reading the records may add to `notes`.
absl::StatusOr<OpenCrawl> OpenForReport(const client::Target& target, const std::string& crawl_id,
                                        std::set<std::string>& notes) {
  OpenCrawl open;
  ASSIGN_OR_RETURN(open.client, client::Client::OpenToRead(target));
  ASSIGN_OR_RETURN(v1::Crawl crawl, open.client->GetCrawl(crawl_id));
  const auto note_loss = [&notes](const absl::Status& loss) {
    notes.insert(absl::StrCat("some pages are left out: ", loss.message()));
  };
  ASSIGN_OR_RETURN(open.records,
                   exports::OpenCrawlRecords(*open.client, std::move(crawl), note_loss));
  return open;
}

absl::Status RunSiteWideChecks(const client::Target& target, const std::string& crawl_id) {
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  v1::RunAuditRequest request;
  request.set_crawl_id(crawl_id);
  return client->RunAudit(std::move(request)).status();
}

absl::StatusOr<ExitCode> RunReport(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckExtension(arguments.Text("output"), kHtmlFormat));
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  std::set<std::string> notes;
  ASSIGN_OR_RETURN(OpenCrawl open, OpenForReport(target, arguments.Text("crawl"), notes));
  const exports::CrawlRecords& records = open.records;
  if (!records.summary.complete() && records.summary.observations() > 0) {
    const std::string crawl_id = records.crawl.crawl_id();
    // A reader sees the directory as it was when it opened.
    open.client.reset();
    if (const absl::Status audited = RunSiteWideChecks(target, crawl_id); !audited.ok()) {
      notes.insert(absl::StrCat("the site-wide checks could not be run: ", audited.message()));
    }
    ASSIGN_OR_RETURN(open, OpenForReport(target, crawl_id, notes));
  }
  if (const std::optional<std::string> coverage =
          client::PartialCoverage(records.crawl, records.summary))
    PrintProblem(*coverage);

  ASSIGN_OR_RETURN(internal::Report report, exports::BuildReport(records));
  report.set_version(std::string(base::kVersion));
  for (const std::string& note : notes) {
    PrintProblem(note);
    report.add_notes(base::RepairUtf8(note));
  }
  std::string json;
  base::JsonWriter().Append(report, json);
  const std::string path = arguments.Text("output");
  Output output(path);
  output.buffer() = exports::ReportHtml(json);
  RETURN_IF_ERROR(output.Close());
  if (!path.empty() && path != "-") {
    PrintMessage(absl::StrCat("Wrote ", path, ": ", base::Counted(report.issues_size(), "issue"),
                              " in ", base::Counted(records.summary.observations(), "URL")));
  }
  return ExitCode::kDone;
}

}  // namespace

Command ReportCommand() {
  const FlagGroup output = {"Output",
                            {CrawlIdFlag(),
                             {.name = "output",
                              .letter = 'o',
                              .type = FlagType::kPath,
                              .placeholder = "FILE",
                              .default_value = "parallax-report.html",
                              .help = "Write here, or with - to standard output"}}};
  return {.name = "report",
          .summary = "Write a crawl's audit as one HTML file",
          .description =
              "The file needs no server and no network. It compares the crawl with the last "
              "whole one of the same seeds.\n"
              "For a running or interrupted crawl, the site-wide checks are first run on what "
              "there is.",
          .groups = {output, TargetFlags()},
          .examples = {"-o shop.html", "--project shop --server crawler.example:7070"},
          .run = RunReport};
}

}  // namespace parallax::cli
