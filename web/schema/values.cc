#include "web/schema/values.h"

#include <unicode/ucurr.h>

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace parallax::web::schema {
namespace {

template <typename... Parts>
bool Matches(absl::string_view text, const LazyRE2& pattern, Parts*... parts) {
  return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), *pattern, parts...);
}

// A calendar, week or ordinal date.
std::optional<absl::CivilDay> ReadDay(absl::string_view text) {
  static const LazyRE2 kCalendar = {R"(([-+]?\d{4})-(\d\d)-(\d\d)(?:Z|[-+]\d\d:\d\d)?)"};
  static const LazyRE2 kBasic = {R"((\d{4})(\d\d)(\d\d))"};
  static const LazyRE2 kOrdinal = {R"((\d{4})-?(\d{3}))"};
  static const LazyRE2 kWeek = {R"((\d{4})-?W(\d\d)(?:-?([1-7]))?)"};
  int year = 0;
  int part = 0;
  int day = 0;
  if (Matches(text, kCalendar, &year, &part, &day) || Matches(text, kBasic, &year, &part, &day)) {
    const absl::CivilDay date(year, part, day);
    return date.month() == part && date.day() == day ? std::optional(date) : std::nullopt;
  }
  if (Matches(text, kOrdinal, &year, &day)) {
    const absl::CivilDay date(year, 1, day);
    return date.year() == year ? std::optional(date) : std::nullopt;
  }
  std::string weekday;
  if (!Matches(text, kWeek, &year, &part, &weekday)) return std::nullopt;
  // A week belongs to the year of its Thursday.
  const absl::CivilDay thursday =
      absl::NextWeekday(absl::CivilDay(year, 1, 0), absl::Weekday::thursday) + 7 * (part - 1);
  if (thursday.year() != year) return std::nullopt;
  return thursday + (weekday.empty() ? 3 : weekday[0] - '4');
}

}  // namespace

std::optional<absl::CivilDay> LastDayOf(absl::string_view text) {
  static const LazyRE2 kYear = {R"(([-+]?\d{4}))"};
  static const LazyRE2 kMonth = {R"(([-+]?\d{4})-(0[1-9]|1[0-2]))"};
  int year = 0;
  int month = 12;
  if (Matches(text, kYear, &year) || Matches(text, kMonth, &year, &month)) {
    return absl::CivilDay(year, month + 1, 0);
  }
  const size_t mark = text.find_first_of("Tt ");
  if (mark != absl::string_view::npos && !IsTime(text.substr(mark + 1))) return std::nullopt;
  return ReadDay(text.substr(0, mark));
}

bool IsDateOrInterval(absl::string_view text) {
  const size_t slash = text.find('/');
  if (slash == absl::string_view::npos) return LastDayOf(text).has_value();
  const auto is_pair = [](absl::string_view date, absl::string_view other) {
    return LastDayOf(date) && (other == ".." || LastDayOf(other) || IsDuration(other));
  };
  const absl::string_view start = text.substr(0, slash);
  const absl::string_view end = text.substr(slash + 1);
  return is_pair(start, end) || is_pair(end, start);
}

bool IsTime(absl::string_view text) {
  static const LazyRE2 kTime = {
      R"((?i)(([01]\d|2[0-3])(:?[0-5]\d(:?([0-5]\d|60))?([.,]\d+)?)?|24(:?00(:?00)?)?))"
      R"((Z|[-+]([01]\d|2[0-3])(:?[0-5]\d)?)?)"};
  return Matches(absl::StripPrefix(text, "T"), kTime);
}

bool IsDuration(absl::string_view text) {
  static const LazyRE2 kDuration = {
      R"(-?P(\d+([.,]\d+)?Y)?(\d+([.,]\d+)?M)?(\d+([.,]\d+)?W)?(\d+([.,]\d+)?D)?)"
      R"((T(\d+([.,]\d+)?H)?(\d+([.,]\d+)?M)?(\d+([.,]\d+)?S)?)?)"};
  return Matches(text, kDuration) && text.back() != 'P' && text.back() != 'T';
}

bool IsPlainNumber(absl::string_view text) {
  const auto digits = static_cast<size_t>(std::ranges::count_if(text, absl::ascii_isdigit));
  const auto points = static_cast<size_t>(std::ranges::count(text, '.'));
  return digits > 0 && points <= 1 && digits + points == text.size();
}

bool IsCurrency(absl::string_view text) {
  if (text.size() != 3 || !std::ranges::all_of(text, absl::ascii_isalpha)) return false;
  const std::string code = absl::AsciiStrToUpper(text);
  // The last three are newer than Debian 12's ICU.
  for (const absl::string_view other : {"BTC", "ETH", "XAD", "XCG", "ZWG"}) {
    if (code == other) return true;
  }
  UErrorCode error = U_ZERO_ERROR;
  const std::u16string wide(code.begin(), code.end());
  return ucurr_isAvailable(wide.c_str(), U_DATE_MIN, U_DATE_MAX, &error) != 0;
}

}  // namespace parallax::web::schema
