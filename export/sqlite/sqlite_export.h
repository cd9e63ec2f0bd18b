#ifndef PARALLAX_EXPORT_SQLITE_SQLITE_EXPORT_H_
#define PARALLAX_EXPORT_SQLITE_SQLITE_EXPORT_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "export/selection.h"

namespace parallax::exports {

// Cloudflare D1 takes no longer statement, and a dump has one for each row.
inline constexpr size_t kD1StatementBytes = 100'000;

struct SqliteTotals {
  uint64_t pages = 0;
  uint64_t links = 0;
  uint64_t findings = 0;
  // Rows beyond `kD1StatementBytes`. They are written whole.
  uint64_t oversized = 0;
};

// Writes a crawl as normalised tables. After an error, what was at `path` is still there.
absl::StatusOr<SqliteTotals> ExportSqlite(client::Client& client, const ExportSelection& selection,
                                          const std::string& path);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_SQLITE_SQLITE_EXPORT_H_
