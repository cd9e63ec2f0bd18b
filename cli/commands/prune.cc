#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "cli/commands/commands.h"
#include "cli/flags/target_flags.h"
#include "cli/print/output.h"
#include "cli/print/terminal.h"
#include "client/client.h"
#include "client/target.h"

namespace parallax::cli {
namespace {

absl::StatusOr<ExitCode> RunPrune(const Arguments& arguments) {
  v1::PruneProjectRequest request;
  const bool dry_run = arguments.Switch("dry-run");
  request.set_dry_run(dry_run);
  if (const auto keep = arguments.Count("keep")) request.set_keep(*keep);
  if (const auto age = arguments.Duration("older-than")) {
    *request.mutable_older_than() = base::ToProto(*age);
  }
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  ASSIGN_OR_RETURN(const std::unique_ptr<client::Client> client,
                   client::Client::OpenToWrite(target));
  ASSIGN_OR_RETURN(const v1::PruneProjectResponse pruned, client->Prune(std::move(request)));
  RETURN_IF_ERROR(Print(absl::StrCat(dry_run ? "Would remove " : "Removed ",
                                     base::Counted(pruned.crawls(), "crawl"), ", ",
                                     base::Counted(pruned.versions(), "version"), " and ",
                                     base::Counted(pruned.bodies(), "stored document"), ".\n")));
  if (pruned.busy_sites() > 0) {
    PrintMessage(absl::StrCat("Passed over ", base::Counted(pruned.busy_sites(), "site"),
                              " with an unfinished crawl: finish or cancel it, and prune again."));
  }
  return ExitCode::kDone;
}

absl::StatusOr<v1::DeleteProjectResponse> DeleteAt(const client::Target& target) {
  ASSIGN_OR_RETURN(std::unique_ptr<client::Client> client, client::Client::OpenToWrite(target));
  const bool through_a_crawl = !target.is_remote() && client->crawling();
  absl::StatusOr<v1::DeleteProjectResponse> deleted = client->DeleteProject();
  if (deleted.ok() || !through_a_crawl) return deleted;
  // The crawl command that held the directory exits once it is cancelled, and leaves us the rest.
  ASSIGN_OR_RETURN(client, client::Client::OpenToWrite(target));
  return client->DeleteProject();
}

absl::StatusOr<ExitCode> RunDelete(const Arguments& arguments) {
  // A variable or a config file must not choose the project to delete.
  if (arguments.SourceOf("project") != Source::kCommandLine) {
    return absl::InvalidArgumentError(
        "delete needs the project named on the command line: "
        "--project NAME");
  }
  ASSIGN_OR_RETURN(const client::Target target, TargetOf(arguments));
  if (!arguments.Switch("yes")) {
    return absl::InvalidArgumentError(
        absl::StrCat("this removes all crawls, pages and bodies of the project \"", target.project,
                     "\" for good; add --yes to go ahead"));
  }
  ASSIGN_OR_RETURN(const v1::DeleteProjectResponse deleted, DeleteAt(target));
  RETURN_IF_ERROR(Print(deleted.sites() == 0
                            ? absl::StrCat("The project ", target.project, " holds nothing.\n")
                            : absl::StrCat("Deleted the project ", target.project, ", with ",
                                           base::Counted(deleted.sites(), "site"), ".\n")));
  return ExitCode::kDone;
}

}  // namespace

Command PruneCommand() {
  return {.name = "prune",
          .summary = "Remove old crawls, and the versions and bodies that only they need",
          .description =
              "Every page keeps its current version, and every site its last crawl and its last "
              "whole one.",
          .groups = {{"Flags",
                      {{.name = "keep",
                        .type = FlagType::kCount,
                        .min = 1,
                        .help = "Crawls to keep for each site: 10, or with --older-than 1"},
                       {.name = "older-than",
                        .type = FlagType::kDuration,
                        .help = "Remove only crawls that ended at least this long ago"},
                       {.name = "dry-run", .help = "Count, and remove nothing"}}},
                     TargetFlags()},
          .examples = {"--keep 3", "--older-than 30d --dry-run"},
          .run = RunPrune};
}

Command DeleteCommand() {
  return {.name = "delete",
          .summary = "Cancel a project's crawls and remove all its data",
          .groups = {{"Flags", {{.name = "yes", .help = "Go ahead; it cannot be undone"}}},
                     TargetFlags()},
          .examples = {"--project shop --yes"},
          .run = RunDelete};
}

}  // namespace parallax::cli
