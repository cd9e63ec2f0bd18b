#include "runtime/store/salvage.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/options.h>

#include <algorithm>
#include <cstdarg>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "runtime/store/damage.h"

namespace parallax::runtime {
namespace {

namespace fs = std::filesystem;

// Enough of a key to tell the blocks of a table apart.
constexpr size_t kSearchedKeyBytes = 160;

// RocksDB's repair tells only its log that it has passed over a part of a log file.
class LogGapWatcher final : public rocksdb::Logger {
 public:
  using Logger::Logv;
  void Logv(const char* format, va_list /*arguments*/) override {
    saw_gap |= absl::StrContains(format, "dropping") ||
               absl::StrContains(format, "ignoring conversion error");
  }

  bool saw_gap = false;
};

rocksdb::Options TolerantOptions(std::shared_ptr<rocksdb::Logger> log) {
  rocksdb::Options options;
  options.info_log = std::move(log);
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
  // A rebuilt manifest has all the tables in one level, whatever their ages.
  options.force_consistency_checks = false;
  return options;
}

rocksdb::Status OpenToSalvage(const std::string& folder, std::unique_ptr<rocksdb::DB>& db) {
  rocksdb::DB* opened = nullptr;
  rocksdb::Status status = rocksdb::DB::OpenForReadOnly(
      TolerantOptions(std::make_shared<LogGapWatcher>()), folder, &opened);
  db.reset(opened);
  return status;
}

// Makes a database in `scratch` of the tables in `folder` that are whole, and of what can be read
// of its logs. It needs no manifest.
absl::StatusOr<std::unique_ptr<rocksdb::DB>> Rebuild(const std::string& folder,
                                                     const fs::path& scratch,
                                                     std::vector<std::string>& losses) {
  RETURN_IF_ERROR(base::MakeFolders(scratch));
  const std::vector<fs::path> files = FilesIn(folder);
  const auto log = std::make_shared<LogGapWatcher>();
  for (const fs::path& file : files) {
    if (!IsTable(file) && !IsLog(file)) continue;
    std::error_code error;
    fs::create_hard_link(file, scratch / file.filename(), error);
    if (error) return base::FileError("link", file.native(), error.value());
    log->saw_gap |= IsLog(file) && EndsInGarbage(file);
  }
  std::unique_ptr<rocksdb::DB> db;
  rocksdb::Status status;
  if (!FilesIn(scratch).empty()) {
    status = rocksdb::RepairDB(scratch, TolerantOptions(log));
    if (status.ok()) status = OpenToSalvage(scratch, db);
  }
  if (!status.ok()) {
    return absl::InternalError(absl::StrCat("cannot repair ", folder, ": ", status.ToString()));
  }
  if (log->saw_gap) losses.emplace_back("a part of the log, which holds the latest commits");
  if (std::ranges::none_of(files, IsLog))
    losses.emplace_back("the log, which held the latest commits");
  return db;
}

// The first key after `bad` from which `cursor` can read, found bit by bit. Nothing if there is
// none.
std::optional<std::string> EndOfGap(rocksdb::Iterator& cursor, std::string bad) {
  bad.resize(kSearchedKeyBytes, '\0');
  const auto readable = [&](const std::string& key) {
    cursor.Seek(key);
    return cursor.status().ok();
  };
  const auto with_bit = [](std::string key, size_t bit, bool value) {
    const int mask = 0x80 >> bit % 8;
    key[bit / 8] = static_cast<char>(value ? key[bit / 8] | mask : key[bit / 8] & ~mask);
    return key;
  };
  std::string end = bad;
  size_t bit = 8 * kSearchedKeyBytes;
  do {
    if (bit == 0) return std::nullopt;
    end = with_bit(end, --bit, true);
  } while (!readable(end));
  while (++bit < 8 * kSearchedKeyBytes) {
    std::string lower = with_bit(end, bit, false);
    if (lower > bad && readable(lower)) end = std::move(lower);
  }
  return end;
}

class Copier {
 public:
  Copier(Database& copy, Salvaged& salvaged) : copy_(copy), salvaged_(salvaged) {}

  // Copies the keys of `db` from `start` up to `end`.
  absl::Status CopyRange(rocksdb::DB* db, const std::string& start,
                         const std::optional<std::string>& end) {
    if (db == nullptr) return absl::OkStatus();
    const std::unique_ptr<rocksdb::Iterator> cursor(db->NewIterator({}));
    for (cursor->Seek(start); cursor->Valid(); cursor->Next()) {
      if (end && cursor->key().compare(*end) >= 0) break;
      RETURN_IF_ERROR(CopyEntry(*cursor));
    }
    return cursor->status().ok() ? absl::OkStatus()
                                 : absl::InternalError(cursor->status().ToString());
  }

  // Copies `damaged`, and fills each range of keys that it cannot read from `rebuilt`.
  absl::Status CopyAroundGaps(rocksdb::DB& damaged, rocksdb::DB* rebuilt) {
    const std::unique_ptr<rocksdb::Iterator> cursor(damaged.NewIterator({}));
    for (std::optional<std::string> next = ""; next;) {
      for (cursor->Seek(*next); cursor->Valid(); cursor->Next()) {
        RETURN_IF_ERROR(CopyEntry(*cursor));
        next = cursor->key().ToString() + '\0';
      }
      if (cursor->status().ok()) break;
      const std::string start = *next;
      next = EndOfGap(*cursor, start);
      // A seek may succeed just before the block at which the next step fails.
      if (next && *next <= start) next = start + '\xff';
      RETURN_IF_ERROR(CopyRange(rebuilt, start, next));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status CopyEntry(const rocksdb::Iterator& cursor) {
    absl::string_view key(cursor.key().data(), cursor.key().size());
    const StoreId store = ConsumeStoreId(key);
    if (!salvaged_.losses.empty() && absl::StartsWith(key, "!")) return absl::OkStatus();
    Database::Batch batch;
    batch.Put(store, key, {cursor.value().data(), cursor.value().size()});
    ++salvaged_.records;
    return copy_.Write(batch);
  }

  Database& copy_;
  Salvaged& salvaged_;
};

}  // namespace

absl::StatusOr<Salvaged> Salvage(const std::string& folder, const std::string& scratch_folder,
                                 Database& copy) {
  const auto remove_scratch = [&] {
    std::error_code ignored;
    fs::remove_all(scratch_folder, ignored);
  };
  remove_scratch();
  const absl::Cleanup cleanup = remove_scratch;
  Salvaged salvaged;
  ASSIGN_OR_RETURN(const auto rebuilt, Rebuild(folder, scratch_folder, salvaged.losses));
  std::unique_ptr<rocksdb::DB> damaged;
  const std::string refusal = OpenToSalvage(folder, damaged).ToString();

  // RocksDB's repair sets a table aside whole, for a single bad block.
  std::vector<fs::path> set_aside = FilesIn(scratch_folder + "/lost");
  std::erase_if(set_aside, [&](const fs::path& file) {
    return !IsTable(file) || !fs::exists(folder / file.filename());
  });
  for (const fs::path& table : set_aside) {
    salvaged.losses.push_back(absl::StrCat(
        damaged != nullptr ? "a part of the table " : "the table ", table.filename().native()));
  }
  // RocksDB looks for a missing table under LevelDB's name too, and may report that one.
  if (set_aside.empty() &&
      (absl::StrContains(refusal, ".sst") || absl::StrContains(refusal, ".ldb"))) {
    salvaged.losses.emplace_back("a table whose file is missing");
  }
  Copier copier(copy, salvaged);
  RETURN_IF_ERROR(damaged != nullptr && !set_aside.empty()
                      ? copier.CopyAroundGaps(*damaged, rebuilt.get())
                      : copier.CopyRange(rebuilt.get(), "", std::nullopt));
  return salvaged;
}

}  // namespace parallax::runtime
