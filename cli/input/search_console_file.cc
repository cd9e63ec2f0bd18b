#include "cli/input/search_console_file.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "cli/input/seed_url.h"
#include "cli/input/url_table.h"
#include "re2/re2.h"

namespace parallax::cli {
namespace {

constexpr size_t kMaxQuotedBytes = 40;

// An export in another language has the columns in their usual places, unless someone has moved
// them.
const LazyRE2 kClicks = {
    R"((?i)(^|\PL)(clicks|klicks?|klikken|kliknięcia|clics?|cliques|клики|tıklamalar)($|\PL))"
    "|クリック数|点击次数|點擊|클릭수"};
const LazyRE2 kImpressions = {
    R"((?i)(^|\PL)(impressions|impressionen|impressioni|impresiones|impressões|vertoningen)"
    R"(|wyświetlenia|показы|gösterimler)($|\PL)|表示回数|展示|曝光|노출)"};

// A comparison of two periods has two of each, and the later period comes first.
size_t ColumnOf(const UrlTable& table, const RE2& name, size_t places_after_url) {
  const std::vector<std::string>& names = table.names();
  for (size_t i = 0; i < names.size(); ++i) {
    if (i != table.url_column() && RE2::PartialMatch(names[i], name)) return i;
  }
  return table.url_column() + places_after_url;
}

// With ASCII digits for those of any script, and "_" for each space or apostrophe.
std::string Transliterated(const std::string& cell) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(cell);
  std::string plain;
  for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 c = text.char32At(i);
    if (const int32_t digit = u_charDigitValue(c); digit >= 0) {
      plain.push_back(static_cast<char>('0' + digit));
    } else if (u_isUWhiteSpace(c) || c == U'\'' || c == U'’' || c == U'٬') {
      plain.push_back('_');
    } else {
      plain.push_back(c == '.' || c == ',' ? static_cast<char>(c) : '?');
    }
  }
  return plain;
}

// A count is whole, so a mark before three digits groups them in every language. India groups the
// digits before those in twos, and a spreadsheet may add ".00".
absl::StatusOr<uint64_t> CountIn(const TableRow& row, size_t column, absl::string_view what) {
  static const LazyRE2 kCount = {R"((\d+|\d{1,3}(?:[.,_]\d{2,3})*[.,_]\d{3})(?:[.,]00?)?)"};
  if (column >= row.cells.size() || row.cells[column].empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the row has no ", what, " in column ", column + 1));
  }
  std::string digits;
  uint64_t count = 0;
  if (RE2::FullMatch(Transliterated(row.cells[column]), *kCount, &digits) &&
      absl::SimpleAtoi(absl::StrReplaceAll(digits, {{".", ""}, {",", ""}, {"_", ""}}), &count)) {
    return count;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("\"", base::TruncateUtf8(row.cells[column], kMaxQuotedBytes),
                   "\" is not a whole number of ", what));
}

}  // namespace

absl::StatusOr<std::vector<v1::SearchTraffic>> ParseSearchConsoleTable(
    absl::string_view text, absl::string_view name, const std::optional<web::Url>& site) {
  const UrlTable table(text, UrlTable::Shape::kUrlAndNumbers);
  const size_t clicks_column = ColumnOf(table, *kClicks, 1);
  const size_t impressions_column = ColumnOf(table, *kImpressions, 2);
  std::vector<v1::SearchTraffic> rows;
  const auto add = [&](const TableRow& row) -> absl::Status {
    if (table.url_column() >= row.cells.size())
      return absl::InvalidArgumentError("the row has no URL");
    if (clicks_column == impressions_column) {
      return absl::InvalidArgumentError("name one column \"Clicks\" and another \"Impressions\"");
    }
    ASSIGN_OR_RETURN(const web::Url url,
                     ParseUrlOrPath(BareUrl(row.cells[table.url_column()]), site));
    ASSIGN_OR_RETURN(const uint64_t clicks, CountIn(row, clicks_column, "clicks"));
    ASSIGN_OR_RETURN(const uint64_t impressions, CountIn(row, impressions_column, "impressions"));
    v1::SearchTraffic& added = rows.emplace_back();
    added.set_url(url.href());
    added.set_clicks(clicks);
    added.set_impressions(impressions);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(table.ForEachRow(name, add));
  return rows;
}

}  // namespace parallax::cli
