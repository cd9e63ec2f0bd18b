#include "server/repair.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/output.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

std::string LossesText(const server::RepairResult& result) {
  std::string text;
  for (const std::string& loss : result.salvaged.losses)
    absl::StrAppend(&text, "Lost ", loss, ".\n");
  const coordinator::MendedRecords& mended = result.mended;
  for (const std::string& id : mended.failed_crawls) {
    absl::StrAppend(&text, "The unfinished crawl ", id, " cannot be resumed.\n");
  }
  if (mended.rebuilt_versions > 0) {
    absl::StrAppend(&text, "Rebuilt the current version of ",
                    base::Counted(mended.rebuilt_versions, "page"), ".\n");
  }
  if (result.abandoned_audits > 0) {
    absl::StrAppend(&text, "Gave up ", base::Counted(result.abandoned_audits, "site audit"), ".\n");
  }
  absl::StrAppend(&text, "Left are ", base::Counted(mended.crawls, "crawl"), " and ",
                  base::Counted(mended.pages, "page"),
                  ". Their exports may lack records; the next crawl adds lost pages again.\n");
  return text;
}

std::string ResultText(const server::RepairResult& result) {
  return absl::StrCat("Saved ", base::Counted(result.salvaged.records, "record"), ".\n",
                      result.salvaged.losses.empty()
                          ? "Nothing was lost from the tables and logs that are there.\n"
                          : LossesText(result),
                      "The damaged database is kept in ", result.damaged_folder, ".\n");
}

absl::StatusOr<ExitCode> RunRepair(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  if (target.is_remote()) {
    return absl::InvalidArgumentError(
        "repair works on a data directory: stop the server, and give its --data-dir");
  }
  ASSIGN_OR_RETURN(const std::optional<server::RepairResult> result,
                   server::Repair({target.data_dir}));
  RETURN_IF_ERROR(Print(result ? ResultText(*result)
                               : absl::StrCat("The database in ", target.data_dir,
                                              " is sound: nothing was changed.\n")));
  return ExitCode::kDone;
}

}  // namespace

Command RepairCommand() {
  return {.name = "repair",
          .summary = "Save what can be read of a damaged database",
          .description =
              "It says what was lost, and keeps the damaged files beside the new database. It "
              "works on all the projects of a data directory that no other process holds.",
          .groups = {TargetFlags()},
          .examples = {"--data-dir /var/lib/parallax"},
          .run = RunRepair};
}

}  // namespace parallax::cli
