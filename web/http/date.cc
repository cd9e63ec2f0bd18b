#include "web/http/date.h"

#include <initializer_list>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"

namespace parallax::web {
namespace {

std::optional<absl::Time> ParseAny(absl::string_view text,
                                   std::initializer_list<absl::string_view> formats) {
  for (const absl::string_view format : formats) {
    absl::Time time;
    if (!absl::ParseTime(format, text, &time, nullptr)) continue;
    const auto year = absl::ToCivilYear(time, absl::UTCTimeZone()).year();
    if (year >= 1 && year <= 9999) return time;
  }
  return std::nullopt;
}

}  // namespace

std::optional<absl::Time> ParseHttpDate(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  // The weekday adds nothing.
  if (!text.empty() && absl::ascii_isalpha(text[0]))
    text.remove_prefix(text.find_first_of(", ") + 1);
  const std::string numeric = absl::StrReplaceAll(text, {{"GMT", "+0000"},
                                                         {"UTC", "+0000"},
                                                         {"UT", "+0000"},
                                                         {"EST", "-0500"},
                                                         {"EDT", "-0400"},
                                                         {"CST", "-0600"},
                                                         {"CDT", "-0500"},
                                                         {"MST", "-0700"},
                                                         {"MDT", "-0600"},
                                                         {"PST", "-0800"},
                                                         {"PDT", "-0700"}});
  return ParseAny(numeric,
                  {"%d %b %E4Y %H:%M:%S %z", "%d %b %E4Y %H:%M %z", "%d %b %y %H:%M:%S %z",
                   "%d-%b-%y %H:%M:%S %z", "%d-%b-%E4Y %H:%M:%S %z", "%b %d %H:%M:%S %E4Y"});
}

std::optional<absl::Time> ParseW3cDate(absl::string_view text) {
  // Many generators write a space for the "T".
  const std::string date = absl::StrReplaceAll(absl::StripAsciiWhitespace(text), {{" ", "T"}});
  return ParseAny(
      date, {"%E4Y-%m-%d%ET%H:%M:%E*S%Ez", "%E4Y-%m-%d", "%E4Y-%m-%d%ET%H:%M%Ez",
             "%E4Y-%m-%d%ET%H:%M:%E*S", "%E4Y-%m-%d%ET%H:%M", "%E4Y-%m-%d%Ez", "%E4Y-%m", "%E4Y"});
}

bool IsW3cDate(absl::string_view text) {
  static const LazyRE2 kForm = {
      R"(\s*\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?)?(Z|[-+]\d\d:\d\d)?)?)?\s*)"};
  return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), *kForm) &&
         ParseW3cDate(text).has_value();
}

}  // namespace parallax::web
