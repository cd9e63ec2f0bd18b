#include "export/sqlite/sorted_records.h"

#include <sqlite3.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace parallax::exports {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

absl::string_view BlobAt(sqlite3_stmt* statement, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement, column))};
}

}  // namespace

struct SortedRecords::Database {
  Statement Prepare(const char* sql) const {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(connection.get(), sql, -1, &statement, nullptr);
    return {statement, sqlite3_finalize};
  }

  absl::Status Failure() const {
    return absl::InternalError(
        absl::StrCat("cannot sort in a temporary file: ", sqlite3_errmsg(connection.get()),
                     "; TMPDIR chooses its folder"));
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection = {nullptr, sqlite3_close};
  Statement insert = {nullptr, sqlite3_finalize};
  std::string bytes;
};

// A failure here shows at the first use.
SortedRecords::SortedRecords() : database_(std::make_unique<Database>()) {
  sqlite3* connection = nullptr;
  sqlite3_open("", &connection);
  database_->connection.reset(connection);
  sqlite3_exec(connection,
               "PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384; BEGIN;"
               "CREATE TABLE records (key BLOB, value BLOB)",
               nullptr, nullptr, nullptr);
  database_->insert = database_->Prepare("INSERT INTO records VALUES (?, ?)");
}

SortedRecords::~SortedRecords() = default;

absl::Status SortedRecords::Add(absl::string_view key,
                                const google::protobuf::MessageLite& record) {
  sqlite3_stmt* insert = database_->insert.get();
  std::string& bytes = database_->bytes;
  record.SerializeToString(&bytes);
  sqlite3_reset(insert);
  sqlite3_bind_blob64(insert, 1, key.data(), key.size(), SQLITE_STATIC);
  sqlite3_bind_blob64(insert, 2, bytes.data(), bytes.size(), SQLITE_STATIC);
  return sqlite3_step(insert) == SQLITE_DONE ? absl::OkStatus() : database_->Failure();
}

absl::Status SortedRecords::ForEachWithKey(
    google::protobuf::MessageLite& record,
    const std::function<absl::Status(absl::string_view)>& visit) const {
  const Statement select = database_->Prepare("SELECT key, value FROM records ORDER BY key, rowid");
  int step = SQLITE_ROW;
  while ((step = sqlite3_step(select.get())) == SQLITE_ROW) {
    const absl::string_view value = BlobAt(select.get(), 1);
    if (!record.ParseFromArray(value.data(), static_cast<int>(value.size()))) {
      return absl::InternalError("a temporary file is damaged");
    }
    RETURN_IF_ERROR(visit(BlobAt(select.get(), 0)));
  }
  return step == SQLITE_DONE ? absl::OkStatus() : database_->Failure();
}

}  // namespace parallax::exports
