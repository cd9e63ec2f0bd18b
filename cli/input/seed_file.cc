#include "cli/input/seed_file.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/input/seed_layout.h"
#include "cli/input/seed_url.h"
#include "cli/input/table_reader.h"

namespace parallax::cli {
namespace {

// The cells of `row` that are meant as seeds.
std::vector<std::string> SeedCells(TableRow row, const SeedLayout& layout) {
  if (row.line < layout.first_line || row.cells == layout.header.cells) return {};
  if (!layout.column) return std::move(row.cells);
  const std::string separator(1, layout.separator);
  const size_t column = *layout.column;
  if (column >= row.cells.size()) return {absl::StrJoin(row.cells, separator)};
  // More cells than names: a URL in the last column holds the separator, and was not quoted.
  if (column + 1 == layout.header.cells.size() && !absl::StrContains("\t ", layout.separator)) {
    while (row.cells.size() > column + 1 && row.cells.back().empty()) row.cells.pop_back();
    row.cells.erase(row.cells.begin(), row.cells.begin() + static_cast<std::ptrdiff_t>(column));
    return {absl::StrJoin(row.cells, separator)};
  }
  return {std::move(row.cells[column])};
}

// Without a comment after it, or the marks that prose and code put around it.
absl::string_view Bare(absl::string_view cell) {
  cell = cell.substr(0, std::min(cell.find(" #"), cell.find('\t')));
  for (const absl::string_view marks : {"<>", "''", "\"\""}) {
    const size_t close = cell.find_last_not_of(" ,;");
    if (close != absl::string_view::npos && close > 0 && cell[0] == marks[0] &&
        cell[close] == marks[1]) {
      return cell.substr(1, close - 1);
    }
  }
  return cell;
}

}  // namespace

absl::StatusOr<SeedList> ParseSeedFile(absl::string_view text, absl::string_view name) {
  const absl::StatusOr<SeedLayout> layout = DetectSeedLayout(text);
  if (!layout.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(name, ": ", layout.status().message()));
  }
  SeedList list;
  if (layout->is_guess) {
    list.warnings.push_back(absl::StrCat(name, ": read as a table; if each \"",
                                         std::string(1, layout->separator),
                                         "\" is part of a URL, put the URLs in double quotes"));
  }
  absl::flat_hash_set<std::string> seen;
  TableReader reader(text, layout->separator);
  while (std::optional<TableRow> row = reader.Next()) {
    const int line = row->line;
    for (const std::string& cell : SeedCells(*std::move(row), *layout)) {
      if (cell.empty()) continue;
      const absl::StatusOr<web::Url> url = ParseSeed(Bare(cell));
      if (!url.ok()) {
        list.warnings.push_back(absl::StrCat(name, ":", line, ": ", url.status().message()));
      } else if (seen.insert(url->href()).second) {
        list.urls.push_back(url->href());
      }
    }
  }
  return list;
}

}  // namespace parallax::cli
