#include "cli/input/table_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace parallax::cli {
namespace {

constexpr size_t kEnd = absl::string_view::npos;

// Also takes off the no-break and zero-width spaces that come with text copied from a page.
absl::string_view Trim(absl::string_view text) {
  for (size_t before = kEnd; text.size() != before;) {
    before = text.size();
    text = absl::StripAsciiWhitespace(text);
    for (const absl::string_view space : {"\u00A0", "\u200B"}) {
      text = absl::StripSuffix(absl::StripPrefix(text, space), space);
    }
  }
  return text;
}

}  // namespace

bool TableReader::AtComment() const {
  if (absl::StartsWith(rest_, "// ")) return true;
  if (!absl::StartsWith(rest_, "#")) return false;
  // "#" alone heads a column of row numbers.
  return rest_.size() < 2 || rest_[1] != separator_ || absl::StrContains(" \n", separator_);
}

void TableReader::SkipSpaces() {
  const absl::string_view spaces = separator_ == '\t' ? " " : " \t";
  rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
}

std::optional<std::string> TableReader::TakeQuotedCell() {
  if (!absl::StartsWith(rest_, "\"")) return std::nullopt;
  size_t close = rest_.find('"', 1);
  while (close != kEnd && rest_.substr(close, 2) == "\"\"") close = rest_.find('"', close + 2);
  if (close == kEnd) return std::nullopt;
  const size_t next = rest_.find_first_not_of(separator_ == ' ' ? "" : " ", close + 1);
  if (next != kEnd && rest_[next] != separator_ && rest_[next] != '\n') return std::nullopt;
  const absl::string_view inside = rest_.substr(1, close - 1);
  const auto line_ends = static_cast<int>(std::ranges::count(inside, '\n'));
  if (line_ends > 0 && separator_ == kNoSeparator) return std::nullopt;
  line_ += line_ends;
  rest_.remove_prefix(std::min(next, rest_.size()));
  return absl::StrReplaceAll(Trim(inside), {{"\"\"", "\""}});
}

std::string TableReader::TakePlainCell() {
  const std::array ends = {separator_, '\n'};
  const absl::string_view cell =
      rest_.substr(0, rest_.find_first_of(absl::string_view(ends.data(), ends.size())));
  rest_.remove_prefix(cell.size());
  return std::string(Trim(cell));
}

TableRow TableReader::TakeRow() {
  TableRow row = {.line = line_};
  SkipSpaces();
  if (AtComment()) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  for (bool more = true; more;) {
    SkipSpaces();
    std::optional<std::string> quoted = TakeQuotedCell();
    row.has_quoted_cell |= quoted.has_value();
    row.cells.push_back(quoted ? *std::move(quoted) : TakePlainCell());
    more = !rest_.empty() && rest_[0] != '\n';
    if (!rest_.empty()) rest_.remove_prefix(1);
  }
  ++line_;
  return row;
}

std::optional<TableRow> TableReader::Next() {
  while (!rest_.empty()) {
    TableRow row = TakeRow();
    if (!std::ranges::all_of(row.cells, &std::string::empty)) return row;
  }
  return std::nullopt;
}

std::optional<char> DeclaredSeparator(absl::string_view text) {
  const std::string line = absl::StrReplaceAll(text.substr(0, text.find('\n')), {{"\"", ""}});
  if (line.size() < 5 || !absl::StartsWithIgnoreCase(line, "sep=")) return std::nullopt;
  return line[4];
}

}  // namespace parallax::cli
