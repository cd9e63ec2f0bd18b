#include "cli/input/seed_layout.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "cli/input/seed_url.h"

namespace parallax::cli {
namespace {

constexpr size_t kSampleRows = 1000;
// The most rows with a URL that a report may have above its column names.
constexpr size_t kPreambleRows = 5;

constexpr std::array kUrlNames = {"url",      "urls",      "uri",       "address",     "loc",
                                  "page",     "pages",     "top pages", "page url",    "full url",
                                  "seed",     "seeds",     "adresse",   "dirección",   "indirizzo",
                                  "seed url", "permalink", "start url", "landing page"};
constexpr std::array kSiteNames = {"link",  "links",  "website", "websites", "site",
                                   "sites", "domain", "domains", "host",     "hostname"};

// How surely a column of this name holds the seeds; 0 if it says nothing.
int NameRank(const std::string& cell) {
  const std::string name = absl::StrReplaceAll(absl::AsciiStrToLower(cell), {{"_", " "}});
  if (std::ranges::find(kUrlNames, name) != kUrlNames.end()) return 2;
  return std::ranges::find(kSiteNames, name) != kSiteNames.end() ? 1 : 0;
}

bool IsUrl(const std::string& cell) { return ParseSeed(cell).ok(); }
bool HasUrl(const TableRow& row) { return std::ranges::any_of(row.cells, IsUrl); }
bool NamesUrls(const TableRow& row) { return std::ranges::any_of(row.cells, NameRank); }

bool HasBrokenUrl(const TableRow& row) {
  return std::ranges::any_of(row.cells, [](absl::string_view cell) {
    return absl::StrContains(cell.substr(0, cell.find(' ')), '/') && absl::StrContains(cell, ":/");
  });
}

// The start of a file, as one separator cuts it.
struct Sample {
  char separator;
  TableRow header;
  int first_line = 1;
  // Those below the header that hold a URL.
  std::vector<TableRow> rows;
};

Sample TakeSample(absl::string_view text, char separator) {
  Sample sample = {.separator = separator};
  TableReader reader(text, separator);
  bool in_titles = true;
  for (size_t count = 0; count < kSampleRows; ++count) {
    std::optional<TableRow> row = reader.Next();
    if (!row) break;
    if (HasUrl(*row)) {
      in_titles = false;
      sample.rows.push_back(*std::move(row));
      continue;
    }
    in_titles = in_titles && !HasBrokenUrl(*row);
    const bool improves = !NamesUrls(sample.header) && NamesUrls(*row);
    const bool ends_preamble = improves && row->cells.size() > 1 && separator != ' ' &&
                               sample.rows.size() <= kPreambleRows;
    // Below column names, a row that fits them is a seed that went wrong and not another title.
    const bool is_data = NamesUrls(sample.header) && !NamesUrls(*row) &&
                         row->cells.size() <= sample.header.cells.size();
    if (ends_preamble || (in_titles && !is_data)) {
      const auto column = std::ranges::find_if(row->cells, NameRank) - row->cells.begin();
      // Rows of the same shape are seeds, as where two exports were joined.
      std::erase_if(sample.rows, [&](const TableRow& above) {
        return above.cells.size() != row->cells.size() || !IsUrl(above.cells[column]);
      });
      sample.first_line = sample.rows.empty() ? row->line + 1 : sample.rows[0].line;
      sample.header = *std::move(row);
    }
  }
  return sample;
}

// Whether the separator might be a character of the URL that starts the row.
bool MayBeOneUrl(const TableRow& row, char separator) {
  if (separator == '\t' || row.has_quoted_cell || !IsUrl(row.cells[0])) return false;
  const std::string line = absl::StrJoin(row.cells, std::string(1, separator));
  if (separator == ' ') return !HasWebScheme(row.cells[1]);
  return IsUrl(line) && !absl::StrContains(line, ' ') && !row.cells.back().empty() &&
         !(HasWebScheme(row.cells[1]) && !absl::StrContains(row.cells[0], '?'));
}

// Whether cutting these rows gives what looks like pieces of URLs.
bool CutsUrls(const std::vector<TableRow>& rows) {
  std::set<absl::string_view> firsts;
  std::set<std::vector<std::string>> wholes;
  bool all_have_query = true;
  for (const TableRow& row : rows) {
    const std::string& last = row.cells.back();
    const size_t dot = last.rfind('.');
    const bool has_extension = dot != std::string::npos && absl::ascii_isalpha(last[dot + 1]);
    const bool has_path =
        absl::StrContains(last, '/') && std::ranges::any_of(last, absl::ascii_isalpha);
    if (has_extension || has_path || absl::StrContains(last, '=')) return true;
    all_have_query = all_have_query && row.cells[0].find_first_of("?@") != std::string::npos;
    firsts.insert(row.cells[0]);
    wholes.insert(row.cells);
  }
  return all_have_query || firsts.size() < wholes.size();
}

enum class Evidence { kNone, kSameWidth, kCells, kUrlName, kHeader, kDeclared };

// What says that the file is a table with the sample's separator.
Evidence Weigh(const Sample& sample) {
  const std::vector<TableRow>& rows = sample.rows;
  if (rows.empty()) return Evidence::kNone;
  const auto most = [&](auto test) {
    return static_cast<size_t>(std::ranges::count_if(rows, test)) * 2 > rows.size();
  };
  const std::vector<std::string>& names = sample.header.cells;
  if (names.size() > 1 && sample.separator != ' ') {
    if (most([&](const TableRow& row) { return row.cells.size() == names.size(); })) {
      return Evidence::kHeader;
    }
    // The other names could as well be words of a title.
    if (std::ranges::any_of(names, [](const std::string& name) {
          return absl::EqualsIgnoreCase(name, "url") || absl::EqualsIgnoreCase(name, "address");
        })) {
      return Evidence::kUrlName;
    }
  }
  if (most([&](const TableRow& row) {
        return row.cells.size() > 1 && !MayBeOneUrl(row, sample.separator);
      })) {
    return Evidence::kCells;
  }
  const size_t width = rows[0].cells.size();
  const bool same_width =
      std::ranges::all_of(rows, [&](const TableRow& row) { return row.cells.size() == width; });
  return same_width && width > 1 && rows.size() > 1 && sample.separator != ' ' && !CutsUrls(rows)
             ? Evidence::kSameWidth
             : Evidence::kNone;
}

struct Column {
  size_t index = 0;
  size_t urls = 0;
  bool has_scheme = false;
  std::string name;
};

std::vector<Column> UrlColumns(const Sample& sample) {
  std::vector<Column> columns;
  for (const TableRow& row : sample.rows) {
    columns.resize(std::max(columns.size(), row.cells.size()));
    for (size_t i = 0; i < row.cells.size(); ++i) {
      columns[i].index = i;
      columns[i].urls += IsUrl(row.cells[i]);
      columns[i].has_scheme |= HasWebScheme(row.cells[i]);
    }
  }
  std::erase_if(columns, [](const Column& column) { return column.urls == 0; });
  for (Column& column : columns) {
    if (column.index < sample.header.cells.size()) column.name = sample.header.cells[column.index];
  }
  return columns;
}

absl::StatusOr<size_t> ChooseColumn(const Sample& sample) {
  std::vector<Column> columns = UrlColumns(sample);
  if (columns.empty()) return 0;
  const auto keep_best = [&](auto score) {
    const auto best = score(*std::ranges::max_element(columns, {}, score));
    std::erase_if(columns, [&](const Column& column) { return score(column) < best; });
  };
  keep_best([](const Column& column) { return NameRank(column.name) == 2; });
  keep_best([](const Column& column) { return column.has_scheme + (NameRank(column.name) > 0); });
  keep_best([&](const Column& column) { return column.urls * 2 > sample.rows.size(); });
  if (columns.size() == 1) return columns[0].index;
  const std::string names = absl::StrJoin(columns, " and ", [](std::string* out, const Column& c) {
    absl::StrAppend(out, "column ", c.index + 1, c.name.empty() ? "" : " (\"" + c.name + "\")");
  });
  return absl::InvalidArgumentError(absl::StrCat(
      names, " hold URLs; name the one to crawl \"URL\" in a header row, or remove the others"));
}

// Excel's "sep=;" line, which it may have quoted.
std::optional<char> DeclaredSeparator(absl::string_view text) {
  const std::string line = absl::StrReplaceAll(text.substr(0, text.find('\n')), {{"\"", ""}});
  if (line.size() < 5 || !absl::StartsWithIgnoreCase(line, "sep=")) return std::nullopt;
  return line[4];
}

}  // namespace

absl::StatusOr<SeedLayout> DetectSeedLayout(absl::string_view text) {
  const std::optional<char> declared = DeclaredSeparator(text);
  Sample best = TakeSample(text, declared.value_or(TableReader::kNoSeparator));
  const size_t whole_lines = best.rows.size();
  Evidence evidence = declared ? Evidence::kDeclared : Evidence::kNone;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (evidence >= Evidence::kHeader || (separator == ' ' && evidence != Evidence::kNone)) break;
    Sample sample = TakeSample(text, separator);
    const Evidence found = Weigh(sample);
    if (found > evidence && (found >= Evidence::kUrlName || sample.rows.size() >= whole_lines)) {
      evidence = found;
      best = std::move(sample);
    }
  }
  SeedLayout layout = {.separator = best.separator,
                       .header = best.header,
                       .first_line = best.first_line,
                       .is_guess = evidence == Evidence::kSameWidth};
  if (best.header.cells.empty() && best.rows.size() == 1 &&
      std::ranges::all_of(best.rows[0].cells, IsUrl)) {
    layout.column.reset();
  } else {
    ASSIGN_OR_RETURN(layout.column, ChooseColumn(best));
  }
  // In a plain list only a column name is surely a title: any other line may be a mistake.
  if (evidence == Evidence::kNone) {
    layout.first_line = 1;
    if (!NamesUrls(layout.header)) layout.header = {};
  }
  return layout;
}

}  // namespace parallax::cli
