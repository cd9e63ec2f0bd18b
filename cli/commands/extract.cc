#include <cstdint>
#include <memory>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "cli/commands/commands.h"
#include "cli/flags/extractions.h"
#include "cli/flags/record_output.h"
#include "cli/flags/target_flags.h"
#include "cli/print/audit_result.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

absl::StatusOr<ExitCode> RunExtract(const Arguments& arguments) {
  v1::ExtractRequest request;
  request.set_crawl_id(arguments.Text("crawl"));
  request.set_url_pattern(arguments.Text("url"));
  ASSIGN_OR_RETURN(*request.mutable_extractions(), ExtractionsOf(arguments));
  if (request.extractions().empty()) {
    return UsageError("nothing to extract; give --extract NAME=CSS, or --config with [[extract]]");
  }
  RETURN_IF_ERROR(CheckRecordOutput(arguments));
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToRead(target));
  ASSIGN_OR_RETURN(const v1::Crawl crawl, client->GetCrawl(request.crawl_id()));
  request.set_crawl_id(crawl.crawl_id());
  RETURN_IF_ERROR(PrintPartialCoverage(*client, crawl));

  uint64_t unreadable = 0;
  const auto list = [&](const exports::RecordSink& write) -> absl::Status {
    const auto write_page = [&](const v1::PageExtraction& page) { return write({&page}); };
    ASSIGN_OR_RETURN(unreadable, client->Extract(request, write_page));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(WriteRecords(arguments, "extract", {v1::PageExtraction::descriptor()}, list));
  if (unreadable > 0) {
    PrintProblem(
        absl::StrCat("values are null for ", base::Counted(unreadable, "page"),
                     " whose stored HTML is lost, or too much for the parser or an XPath"));
  }
  return ExitCode::kDone;
}

}  // namespace

Command ExtractCommand() {
  const FlagGroup what = {
      "What to extract",
      {{.name = "extract",
        .type = FlagType::kText,
        .placeholder = "NAME=CSS",
        .repeat = Repeat::kYes,
        .help = "The text of each match; [[extract]] in the config file also takes XPath and RE2"},
       CrawlIdFlag(),
       {.name = "url",
        .type = FlagType::kText,
        .placeholder = "RE",
        .help = "Only URLs that contain a match"}}};
  return {.name = "extract",
          .summary = "Read values from the pages of a stored crawl, with no request",
          .description =
              "For each HTML page that answered 2xx it writes url and extracted, which has the "
              "values in the raw HTML and in the rendered DOM.",
          .groups = {what, RecordOutputFlags(), TargetFlags()},
          .examples = {"--extract price=.price --url /products/", "--config shop.toml -o shop.csv"},
          .run = RunExtract};
}

}  // namespace parallax::cli
