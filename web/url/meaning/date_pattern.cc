#include "web/url/meaning/date_pattern.h"

#include <array>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"
#include "web/url/comparison_key.h"
#include "web/url/site_host.h"

namespace parallax::web {
namespace {

// Bounds the work on a URL that is made of dates.
constexpr size_t kMaxDatedBytes = 1024;

// One way to write a date, which stands between what `before` matches and a non-digit.
class DateForm {
 public:
  DateForm(absl::string_view before, absl::string_view date)
      : pattern_(absl::StrCat("(", before, ")(?:", Expand(date), R"()(\D|$))")) {}

  // Puts a space, which no URL holds, in place of each such date. True if there was one.
  bool Blank(std::string& text) const {
    bool found = false;
    while (RE2::Replace(&text, pattern_, R"(\1 \2)")) found = true;
    return found;
  }

 private:
  static std::string Expand(absl::string_view date) {
    return absl::StrReplaceAll(
        date, {{"YEAR", R"((?:1[89]|2\d)\d\d)"},
               {"MONTH",
                "(?:0?[1-9]|1[0-2]|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|"
                "july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"},
               {"DAY", R"((?:0?[1-9]|[12]\d|3[01]))"},
               {"~", "[-/._]"}});
  }

  RE2 pattern_;
};

}  // namespace

std::optional<std::string> DatePattern(absl::string_view href) {
  static const RE2& four_digits = *new RE2(R"(\d{4})");
  static const auto& forms = *new std::array<DateForm, 6>{
      {{R"(\D)", "YEAR~MONTH~DAY"},
       {R"(\D)", "DAY~MONTH~YEAR|MONTH~DAY~YEAR"},
       {R"(\D)", R"(YEAR~MONTH|YEAR~?w(?:eek)?~?\d\d?|YEAR(?:0[1-9]|1[0-2])(?:[0-3]\d)?)"},
       {R"(\D)", "MONTH~YEAR"},
       {R"((?:(?:year|yr|jahr|[?&;]y)\]?=|/(?:year|calendar|kalender|agenda)/))", "YEAR"},
       {R"((?:time|stamp|date|day|start|end|from|[?&]ts?|[?&]to)\]?=)", R"([12]\d{9}(?:000)?)"}}};
  // These are parts of a date only beside a year.
  static const DateForm& parts =
      *new DateForm(R"((?:(?:month|monat|week|day|[?&;](?:mon?|m|w|d))\]?=|/(?:month|week|day)/))",
                    R"(\d\d?|MONTH)");

  std::string text = absl::StrReplaceAll(absl::AsciiStrToLower(ComparisonKey(PathAndQuery(href))),
                                         {{"%2f", "/"}, {"%5d", "]"}});
  if (text.size() > kMaxDatedBytes || !RE2::PartialMatch(text, four_digits)) return std::nullopt;
  bool is_dated = false;
  for (const DateForm& form : forms) is_dated |= form.Blank(text);
  if (!is_dated) return std::nullopt;
  parts.Blank(text);
  return absl::StrCat(HostAndPort(href), text);
}

}  // namespace parallax::web
