#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/crawl_text.h"
#include "cli/print/output.h"
#include "client/client.h"
#include "client/crawl_state.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

std::vector<FlagGroup> CrawlControlFlags() { return {{"Flags", {CrawlIdFlag()}}, TargetFlags()}; }

absl::StatusOr<ExitCode> Confirm(absl::string_view verb, const v1::Crawl& crawl,
                                 const client::Target& target) {
  std::string text =
      absl::StrCat(verb, " crawl ", base::Printable(crawl.crawl_id()), " of ", SeedsText(crawl),
                   ", with ", base::Counted(crawl.counts().done(), "page"), " done.\n");
  if (crawl.state() == v1::CRAWL_STATE_PAUSED) text += HowToResume(crawl, target) + "\n";
  RETURN_IF_ERROR(Print(text));
  return ExitCode::kDone;
}

absl::StatusOr<ExitCode> RunPause(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  ASSIGN_OR_RETURN(const v1::Crawl crawl, client->Pause(arguments.Text("crawl"), "on request"));
  return Confirm("Paused", crawl, target);
}

absl::StatusOr<ExitCode> RunResume(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  ASSIGN_OR_RETURN(v1::Crawl crawl, client->GetCrawl(arguments.Text("crawl")));
  if (client::IsOver(crawl.state())) {
    return absl::FailedPreconditionError(absl::StrCat("crawl ", crawl.crawl_id(), " has ended (",
                                                      client::StateWord(crawl.state()), ")"));
  }
  if (!client->crawling()) {
    return absl::FailedPreconditionError(absl::StrCat("no process is crawling in ", target.data_dir,
                                                      "; to resume the crawl of ", SeedsText(crawl),
                                                      ", run its crawl command again"));
  }
  ASSIGN_OR_RETURN(crawl, client->Resume(crawl.crawl_id()));
  return Confirm("Resumed", crawl, target);
}

absl::StatusOr<ExitCode> RunCancel(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  ASSIGN_OR_RETURN(const v1::Crawl crawl, client->Cancel(arguments.Text("crawl")));
  return Confirm("Cancelled", crawl, target);
}

}  // namespace

Command PauseCommand() {
  return {.name = "pause",
          .summary = "Stop a crawl so that it can be resumed",
          .groups = CrawlControlFlags(),
          .run = RunPause};
}

Command ResumeCommand() {
  return {.name = "resume",
          .summary = "Carry on with a paused crawl on a server",
          .description = "To resume a crawl in a data directory, run its crawl command again.",
          .groups = CrawlControlFlags(),
          .run = RunResume};
}

Command CancelCommand() {
  return {.name = "cancel",
          .summary = "End a crawl for good, keeping what it has found",
          .groups = CrawlControlFlags(),
          .run = RunCancel};
}

}  // namespace parallax::cli
