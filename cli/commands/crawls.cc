#include <memory>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/crawl_text.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/crawl_state.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

void AppendRow(const v1::Crawl& crawl, bool is_first, std::string& out) {
  constexpr absl::string_view kRow = "%-*s  %-16s  %-9s  %9s  %7s  %s\n";
  const std::string id = base::Printable(crawl.crawl_id());
  const int width = static_cast<int>(id.size());
  if (is_first) {
    absl::StrAppendFormat(&out, kRow, width, "ID", "STARTED", "STATE", "PAGES", "ERRORS", "SEEDS");
  }
  absl::StrAppendFormat(&out, kRow, width, id,
                        absl::FormatTime("%Y-%m-%d %H:%M", base::FromProto(crawl.created_at()),
                                         absl::LocalTimeZone()),
                        client::StateWord(crawl.state()), base::Grouped(crawl.counts().done()),
                        base::Grouped(crawl.counts().errors()), SeedsText(crawl));
}

absl::StatusOr<ExitCode> RunCrawls(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToRead(target));
  const bool as_json = arguments.Switch("json");
  Output output("");
  base::JsonWriter json;
  bool is_first = true;
  RETURN_IF_ERROR(client->ListCrawls([&](const v1::Crawl& crawl) {
    if (as_json) {
      json.Append(crawl, output.buffer());
      output.buffer() += '\n';
    } else {
      AppendRow(crawl, is_first, output.buffer());
    }
    is_first = false;
    return output.Drain();
  }));
  if (is_first) PrintMessage("The project " + target.project + " has no crawls.");
  RETURN_IF_ERROR(output.Close());
  return ExitCode::kDone;
}

}  // namespace

Command CrawlsCommand() {
  return {.name = "crawls",
          .summary = "List the project's crawls, newest first",
          .groups = {{"Flags", {{.name = "json", .help = "Print JSON Lines"}}}, TargetFlags()},
          .run = RunCrawls};
}

}  // namespace parallax::cli
