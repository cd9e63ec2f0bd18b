#include "cli/input/url_table.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "cli/input/seed_url.h"

namespace parallax::cli {
namespace {

constexpr size_t kSampleRows = 1000;

std::vector<TableRow> SampleOf(absl::string_view text, char separator) {
  std::vector<TableRow> rows;
  TableReader reader(text, separator);
  while (rows.size() < kSampleRows) {
    std::optional<TableRow> row = reader.Next();
    if (!row) break;
    rows.push_back(*std::move(row));
  }
  return rows;
}

bool IsUrl(absl::string_view cell) {
  return IsPath(BareUrl(cell)) || ParseSeed(BareUrl(cell)).ok();
}

// A mistyped URL counts, so that its row is reported and not taken for a title.
bool IsMeantAsUrl(absl::string_view cell) {
  return IsUrl(cell) || absl::StrContains(cell.substr(0, cell.find(' ')), ":/");
}

// Where a row has its first two URLs, or its URL twice. Nothing if it has another shape.
std::optional<std::pair<size_t, size_t>> ColumnsOf(const TableRow& row, UrlTable::Shape shape) {
  const std::vector<std::string>& cells = row.cells;
  const auto first = std::ranges::find_if(cells, IsUrl);
  if (first == cells.end()) return std::nullopt;
  const bool has_two = shape == UrlTable::Shape::kTwoUrls;
  const auto second = has_two ? std::find_if(first + 1, cells.end(), IsUrl) : first;
  if (second == cells.end() || (!has_two && cells.size() < 3)) return std::nullopt;
  return std::pair(first - cells.begin(), second - cells.begin());
}

size_t FilledWidth(const TableRow& row) {
  size_t width = row.cells.size();
  while (width > 0 && row.cells[width - 1].empty()) --width;
  return width;
}

// A title is narrower than the header, or has numbers and dates as its values. A row of names after
// the header is a row that cannot be read.
bool IsBetterHeader(const TableRow& row, const TableRow& before, char separator) {
  const bool has_digit = std::ranges::any_of(before.cells, [](const std::string& cell) {
    return !cell.empty() && absl::ascii_isdigit(cell[0]);
  });
  return separator == ' ' || has_digit || FilledWidth(before) < 2 ||
         FilledWidth(row) > FilledWidth(before);
}

}  // namespace

UrlTable::UrlTable(absl::string_view text, Shape shape) : text_(text) {
  if (const std::optional<char> declared = DeclaredSeparator(text)) {
    separator_ = *declared;
  } else {
    ptrdiff_t most = 0;
    // Where several fit, the later ones are likelier to be part of a value.
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
      const ptrdiff_t fitting = std::ranges::count_if(
          SampleOf(text, separator),
          [&](const TableRow& row) { return ColumnsOf(row, shape).has_value(); });
      // A few damaged rows must not decide.
      if (fitting <= 2 * most) continue;
      most = fitting;
      separator_ = separator;
    }
  }
  const std::vector<TableRow> sample = SampleOf(text, separator_);
  FindColumns(sample, shape);
  FindHeader(sample, shape);
}

void UrlTable::FindColumns(const std::vector<TableRow>& sample, Shape shape) {
  std::map<std::pair<size_t, size_t>, size_t> votes;
  for (const TableRow& row : sample) {
    if (const auto columns = ColumnsOf(row, shape)) ++votes[*columns];
  }
  if (votes.empty()) return;
  const auto best =
      std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
  url_column_ = best->first.first;
  second_url_column_ = best->first.second;
}

// The header is a row with no URL above the data.
void UrlTable::FindHeader(const std::vector<TableRow>& sample, Shape shape) {
  for (const TableRow& row : sample) {
    if (url_column_ < row.cells.size() && IsMeantAsUrl(row.cells[url_column_])) {
      if (shape == Shape::kUrlAndNumbers) width_ = row.cells.size();
      break;
    }
    if (std::ranges::none_of(row.cells, IsMeantAsUrl) && IsBetterHeader(row, header_, separator_))
      header_ = row;
  }
  // A single cell is a title, and spaces cut names apart.
  if (separator_ == ' ' || FilledWidth(header_) < 2) return;
  names_ = header_.cells;
  width_ = names_.size();
}

absl::Status UrlTable::ForEachRow(absl::string_view name,
                                  const std::function<absl::Status(const TableRow&)>& visit) const {
  bool has_rows = false;
  TableReader reader(text_, separator_);
  while (const std::optional<TableRow> row = reader.Next()) {
    if (row->line <= header_.line || row->cells == header_.cells) continue;
    has_rows = true;
    absl::Status status = visit(*row);
    if (status.ok() && width_ && FilledWidth(*row) > *width_) {
      status = absl::InvalidArgumentError(absl::StrCat(
          "the row has more than the table's ", *width_, " cells; put a value that holds a \"",
          std::string(1, separator_), "\" in quotes"));
    }
    if (!status.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(name, ":", row->line, ": ", status.message()));
    }
  }
  if (has_rows) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(name, ":", std::max(header_.line, 1), ": no row has a URL or a path"));
}

}  // namespace parallax::cli
