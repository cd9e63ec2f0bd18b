#include "cli/input/seed_file.h"

#include <algorithm>
#include <optional>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/input/seed_layout.h"
#include "cli/input/seed_url.h"
#include "cli/input/table_reader.h"

namespace parallax::cli {
namespace {

// The seed in `row`, or "" if it is a title or the header.
std::string SeedCell(const TableRow& row, const SeedLayout& layout) {
  if (row.line < layout.first_line || row.cells == layout.header.cells) return "";
  const std::string separator(1, layout.separator);
  if (layout.column >= row.cells.size()) return absl::StrJoin(row.cells, separator);
  std::span<const std::string> cells = std::span(row.cells).subspan(layout.column);
  const bool is_last = layout.column + 1 == layout.header.cells.size();
  if (!is_last || absl::StrContains("\t ", layout.separator)) return cells[0];
  // Cells beyond the header's are the rest of a URL that holds the separator and was not quoted.
  while (cells.size() > 1 && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return absl::StrJoin(cells, separator);
}

}  // namespace

absl::StatusOr<SeedList> ParseSeedFile(absl::string_view text, absl::string_view name,
                                       const std::optional<web::Url>& site) {
  const absl::StatusOr<SeedLayout> layout = DetectSeedLayout(text);
  if (!layout.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(name, ": ", layout.status().message()));
  }
  SeedList list;
  // With room for every line, the URLs stay where `seen` points.
  list.urls.reserve(std::ranges::count(text, '\n') + 1);
  absl::flat_hash_set<absl::string_view> seen;
  std::string first_path;
  size_t paths = 0;
  TableReader reader(text, layout->separator);
  while (const std::optional<TableRow> row = reader.Next()) {
    const std::string cell = SeedCell(*row, *layout);
    if (cell.empty()) continue;
    const absl::StatusOr<web::Url> url = ParseUrlOrPath(BareUrl(cell), site);
    if (!url.ok()) {
      list.warnings.push_back(absl::StrCat(name, ":", row->line, ": ", url.status().message()));
      if (absl::IsFailedPrecondition(url.status()) && paths++ == 0)
        first_path = list.warnings.back();
    } else if (!seen.contains(url->href())) {
      seen.insert(list.urls.emplace_back(url->href()));
    }
  }
  if (paths > 0 && paths >= list.urls.size()) return absl::InvalidArgumentError(first_path);
  return list;
}

}  // namespace parallax::cli
