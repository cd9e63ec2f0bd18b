#include "server/repair.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "auditor/stage/after_loss.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "runtime/stage/stage.h"
#include "runtime/store/database.h"

namespace parallax::server {
namespace {

using runtime::Database;

constexpr runtime::StoreId kCoordinator = {runtime::Role::kCoordinator, 0};
constexpr runtime::StoreId kAuditor = {runtime::Role::kAuditor, 0};

absl::Status Verify(const std::string& folder) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, Database::OpenReadOnly(folder));
  return database->Verify();
}

absl::Status Edit(Database& database, runtime::StoreId store,
                  const std::function<void(runtime::Step&)>& edit) {
  const std::unique_ptr<runtime::StoreReader> reader = database.Reader(store);
  runtime::Step step(*reader, absl::Now());
  edit(step);
  RETURN_IF_ERROR(step.status());
  Database::Batch batch;
  batch.Add(store, step.writes());
  return database.Write(batch);
}

absl::Status MendAfterLoss(Database& database, RepairResult& result) {
  for (const std::string& prefix : coordinator::KeysOfCrawlsInProgress()) {
    RETURN_IF_ERROR(database.Wipe(kCoordinator, prefix));
  }
  RETURN_IF_ERROR(Edit(database, kCoordinator, [&](runtime::Step& step) {
    result.mended = coordinator::MendRecords(step);
  }));
  return Edit(database, kAuditor, [&](runtime::Step& step) {
    result.abandoned_audits = auditor::AbandonBrokenAudits(step);
  });
}

absl::StatusOr<RepairResult> WriteRepairedCopy(const std::string& damaged,
                                               const std::string& folder) {
  // A repair that was killed may have left one.
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  ASSIGN_OR_RETURN(const std::unique_ptr<Database> copy, Database::Open(folder));
  RepairResult result;
  ASSIGN_OR_RETURN(result.salvaged, runtime::Salvage(damaged, damaged + ".scratch", *copy));
  if (!result.salvaged.losses.empty()) RETURN_IF_ERROR(MendAfterLoss(*copy, result));
  RETURN_IF_ERROR(copy->Compact());
  return result;
}

absl::Status Rename(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0 ? absl::OkStatus()
                                                    : base::FileError("move", from, errno);
}

}  // namespace

absl::StatusOr<std::optional<RepairResult>> Repair(const DataDirectory& directory) {
  if (absl::Status found = directory.Check(); !found.ok() && !absl::IsDataLoss(found)) return found;
  ASSIGN_OR_RETURN(const auto lock, DirectoryLock::Take(directory, DirectoryLock::Purpose::kEdit));
  const std::string database = directory.database();
  absl::Status verdict = Verify(database);
  if (verdict.ok()) return std::nullopt;
  if (!absl::IsDataLoss(verdict)) return verdict;

  const std::string copy = database + ".repaired";
  ASSIGN_OR_RETURN(RepairResult result, WriteRepairedCopy(database, copy));
  result.damaged_folder = absl::StrCat(
      database, absl::FormatTime(".damaged-%Y%m%d-%H%M%S-%E3f", absl::Now(), absl::UTCTimeZone()));
  RETURN_IF_ERROR(Rename(database, result.damaged_folder));
  RETURN_IF_ERROR(Rename(copy, database));
  return result;
}

}  // namespace parallax::server
