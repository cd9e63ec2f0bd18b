#include "cli/input/seed_layout.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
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
  if (name == "path" || absl::StartsWith(name, "page path")) return 2;
  return std::ranges::find(kSiteNames, name) != kSiteNames.end() ? 1 : 0;
}

bool IsUrl(const std::string& cell) { return IsPath(cell) || ParseSeed(cell).ok(); }
bool HasUrl(const TableRow& row) { return std::ranges::any_of(row.cells, IsUrl); }
bool NamesUrls(const TableRow& row) { return std::ranges::any_of(row.cells, NameRank); }

// The start of a file, as one separator cuts it.
struct Sample {
  char separator;
  // It has no cells if there is no header row.
  TableRow header;
  // The rows that hold a URL.
  std::vector<TableRow> above_header;
  std::vector<TableRow> rows;
};

// A mistyped URL is reported, so its row must not be taken for a title.
bool HasMistypedUrl(const TableRow& row) {
  return std::ranges::any_of(row.cells, [](absl::string_view cell) {
    return absl::StrContains(cell.substr(0, cell.find(' ')), ":/");
  });
}

// The header is the row that names a URL column or, without one, the last row above the URLs.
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
    in_titles = in_titles && !HasMistypedUrl(*row);
    const size_t width = row->cells.size();
    if (in_titles) {
      if (NamesUrls(*row) || !NamesUrls(sample.header) || width > sample.header.cells.size()) {
        sample.header = *std::move(row);
      }
    } else if (NamesUrls(*row) && !NamesUrls(sample.header) && width > 1 && separator != ' ') {
      sample.header = *std::move(row);
      sample.above_header = std::exchange(sample.rows, {});
    }
  }
  return sample;
}

// Whether the row might also be one URL that holds the separator.
bool MayBeOneUrl(const TableRow& row, char separator) {
  if (separator == '\t' || row.has_quoted_cell || !IsUrl(row.cells[0])) return false;
  if (separator == ' ') return !HasWebScheme(row.cells[1]);
  const std::string line = absl::StrJoin(row.cells, std::string(1, separator));
  return IsUrl(line) && !absl::StrContains(line, ' ') && !row.cells.back().empty() &&
         !(HasWebScheme(row.cells[1]) && !absl::StrContains(row.cells[0], '?'));
}

// What shows that a file is a table with some separator, weakest first.
enum class Evidence : uint8_t { kNone, kAmbiguous, kCells, kUrlName, kHeader };

Evidence EvidenceOf(const Sample& sample) {
  const std::vector<TableRow>& rows = sample.rows;
  const std::vector<std::string>& names = sample.header.cells;
  const auto most = [&](auto test) {
    return static_cast<size_t>(std::ranges::count_if(rows, test)) * 2 > rows.size();
  };
  if (rows.empty()) return Evidence::kNone;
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
  // A list whose separators all stand in queries, or whose header is one name, is a plain list.
  const size_t width = rows[0].cells.size();
  const auto fits = [&](const TableRow& row) { return row.cells.size() == width; };
  const auto in_query = [](const TableRow& row) { return absl::StrContains(row.cells[0], '?'); };
  const bool is_list = sample.separator == ' ' || width == 1 || rows.size() == 1 ||
                       (names.size() == 1 && NamesUrls(sample.header)) ||
                       !std::ranges::all_of(rows, fits) || std::ranges::all_of(rows, in_query);
  return is_list ? Evidence::kNone : Evidence::kAmbiguous;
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
      names,
      " hold URLs; name the one to crawl \"URL\" in a header row, or list one URL on each line"));
}

// The sample of the separator with the best evidence, or of a plain list.
absl::StatusOr<Sample> FindSeparator(absl::string_view text) {
  if (const std::optional<char> declared = DeclaredSeparator(text)) {
    return TakeSample(text, *declared);
  }
  Sample best = TakeSample(text, TableReader::kNoSeparator);
  const size_t whole_lines = best.rows.size();
  Evidence evidence = Evidence::kNone;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (separator == ' ' && evidence != Evidence::kNone) break;
    Sample sample = TakeSample(text, separator);
    const Evidence found = EvidenceOf(sample);
    if (found > evidence && (found >= Evidence::kUrlName || sample.rows.size() >= whole_lines)) {
      evidence = found;
      best = std::move(sample);
    }
  }
  if (evidence == Evidence::kAmbiguous) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the \"", std::string(1, best.separator), "\" on each line, as on line ", best.rows[0].line,
        ", may separate columns or be part of the URL; add a header row that names each column, "
        "or for a plain list the first line \"URL\""));
  }
  return best;
}

}  // namespace

absl::StatusOr<SeedLayout> DetectSeedLayout(absl::string_view text) {
  ASSIGN_OR_RETURN(const Sample sample, FindSeparator(text));
  if (sample.separator == TableReader::kNoSeparator) {
    // In a plain list only a column's name is surely a title: any other line may be a mistake.
    return SeedLayout{.header = NamesUrls(sample.header) ? sample.header : TableRow()};
  }
  ASSIGN_OR_RETURN(const size_t column, ChooseColumn(sample));
  for (const TableRow& row : sample.above_header) {
    if (column >= row.cells.size() || !IsUrl(row.cells[column])) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("line ", row.line, " has a URL above the header on line ", sample.header.line,
                     "; move the header to the top, or remove the lines above it"));
  }
  return SeedLayout{.separator = sample.separator,
                    .column = column,
                    .header = sample.header,
                    .first_line = sample.header.line + 1};
}

}  // namespace parallax::cli
