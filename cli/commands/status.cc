#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/crawl_text.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

absl::StatusOr<ExitCode> RunStatus(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToRead(target));
  ASSIGN_OR_RETURN(const v1::Crawl crawl, client->GetCrawl(arguments.Text("crawl")));
  std::string text;
  if (arguments.Switch("json")) {
    base::JsonWriter().Append(crawl, text);
    text += '\n';
  } else {
    text = StatusText(crawl, absl::Now(), Style::ForStdout());
    if (crawl.state() == v1::CRAWL_STATE_PAUSED) {
      absl::StrAppend(&text, "\n", HowToResume(crawl, target), "\n");
    }
  }
  RETURN_IF_ERROR(Print(text));
  return ExitCode::kDone;
}

}  // namespace

Command StatusCommand() {
  return {.name = "status",
          .summary = "Show a crawl's state, and what each site is waiting on",
          .groups = {{"Flags", {CrawlIdFlag(), {.name = "json", .help = "Print one JSON object"}}},
                     TargetFlags()},
          .run = RunStatus};
}

}  // namespace parallax::cli
