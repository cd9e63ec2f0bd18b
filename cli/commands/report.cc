#include "export/report/report.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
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
  v1::Crawl crawl;
  v1::Summary summary;
};

// A later audit may have judged the crawl by other settings. Agents are recorded while crawling.
void AdoptLastAudit(const v1::Summary& summary, v1::Crawl& crawl) {
  if (!summary.has_settings()) return;
  v1::AuditSettings settings = summary.settings();
  *settings.mutable_agents() = crawl.options().audit().agents();
  *crawl.mutable_options()->mutable_audit() = std::move(settings);
}

absl::StatusOr<OpenCrawl> OpenForReport(const client::Target& target, const std::string& crawl_id) {
  OpenCrawl open;
  ASSIGN_OR_RETURN(open.client, client::Client::OpenToRead(target));
  ASSIGN_OR_RETURN(open.crawl, open.client->GetCrawl(crawl_id));
  ASSIGN_OR_RETURN(open.summary, open.client->GetSummary(open.crawl.crawl_id()));
  AdoptLastAudit(open.summary, open.crawl);
  return open;
}

absl::Status RunSiteWideChecks(const client::Target& target, const std::string& crawl_id) {
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  v1::RunAuditRequest request;
  request.set_crawl_id(crawl_id);
  return client->RunAudit(std::move(request)).status();
}

// The last finished crawl of the same seeds before `crawl` that has not been pruned.
absl::StatusOr<std::optional<v1::Crawl>> EarlierCrawl(client::Client& client,
                                                      const v1::Crawl& crawl) {
  std::optional<v1::Crawl> earlier;
  bool is_older = false;
  RETURN_IF_ERROR(client.ListCrawls([&](const v1::Crawl& other) {
    if (is_older && !earlier && other.state() == v1::CRAWL_STATE_FINISHED &&
        other.seed_count() == crawl.seed_count() &&
        absl::c_is_permutation(other.seeds(), crawl.seeds())) {
      earlier = other;
    }
    is_older = is_older || other.crawl_id() == crawl.crawl_id();
    return absl::OkStatus();
  }));
  if (!earlier) return earlier;
  const absl::StatusOr<v1::Summary> summary = client.GetSummary(earlier->crawl_id());
  if (!summary.ok() && !absl::IsNotFound(summary.status())) return summary.status();
  if (!summary.ok() || summary->observations() == 0) return std::nullopt;
  AdoptLastAudit(*summary, *earlier);
  return earlier;
}

absl::StatusOr<internal::Report> Gather(const OpenCrawl& open, std::vector<std::string>& notes) {
  client::Client& client = *open.client;
  exports::ReportSource source = {.crawl = open.crawl, .summary = open.summary};
  ASSIGN_OR_RETURN(source.earlier, EarlierCrawl(client, open.crawl));
  source.findings = [&](const std::string& crawl_id, const client::Receiver<v1::Finding>& receive) {
    v1::ListFindingsRequest request;
    request.set_crawl_id(crawl_id);
    return client.ListFindings(std::move(request), receive);
  };
  source.unevaluated = [&](const std::string& crawl_id,
                           const client::Receiver<v1::UnevaluatedCheck>& receive) {
    v1::ListUnevaluatedRequest request;
    request.set_crawl_id(crawl_id);
    return client.ListUnevaluated(std::move(request), receive);
  };
  source.observations = [&](const std::string& crawl_id,
                            const client::Receiver<v1::PageObservation>& receive) {
    v1::ListObservationsRequest request;
    request.set_crawl_id(crawl_id);
    absl::Status listed = client.ListObservations(std::move(request), receive);
    if (!absl::IsDataLoss(listed)) return listed;
    const std::string note = absl::StrCat("some pages are left out: ", listed.message());
    if (!absl::c_linear_search(notes, note)) notes.push_back(note);
    return absl::OkStatus();
  };
  return exports::BuildReport(source);
}

absl::StatusOr<ExitCode> RunReport(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckExtension(arguments.Text("output"), kHtmlFormat));
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(OpenCrawl open, OpenForReport(target, arguments.Text("crawl")));
  std::vector<std::string> notes;
  if (!open.summary.complete() && open.summary.observations() > 0) {
    const std::string crawl_id = open.crawl.crawl_id();
    // A reader sees the directory as it was when it opened.
    open.client.reset();
    if (const absl::Status audited = RunSiteWideChecks(target, crawl_id); !audited.ok()) {
      notes.push_back(absl::StrCat("the site-wide checks could not be run: ", audited.message()));
    }
    ASSIGN_OR_RETURN(open, OpenForReport(target, crawl_id));
  }
  if (const std::optional<std::string> coverage = client::PartialCoverage(open.crawl))
    PrintProblem(*coverage);

  ASSIGN_OR_RETURN(internal::Report report, Gather(open, notes));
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
                              " in ", base::Counted(open.summary.observations(), "URL")));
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
              "finished one of the same seeds.\n"
              "For a running or interrupted crawl, the site-wide checks are first run on what "
              "there is.",
          .groups = {output, TargetFlags()},
          .examples = {"-o shop.html", "--project shop --server crawler.example:7070"},
          .run = RunReport};
}

}  // namespace parallax::cli
