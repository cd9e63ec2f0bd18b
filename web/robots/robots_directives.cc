#include "web/robots/robots_directives.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text/utf8.h"

namespace parallax::web {
namespace {

constexpr size_t kMaxUnknown = 32;

bool IsOneOf(absl::string_view word, std::initializer_list<absl::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](absl::string_view other) { return absl::EqualsIgnoreCase(word, other); });
}

bool TakesValue(absl::string_view name) {
  return IsOneOf(name,
                 {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"});
}

bool IsFlag(absl::string_view word) {
  return IsOneOf(word, {"all",         "archive",
                        "follow",      "imageindex",
                        "index",       "indexifembedded",
                        "noai",        "noarchive",
                        "nocache",     "nofollow",
                        "noimageai",   "noimageindex",
                        "noindex",     "none",
                        "noodp",       "nopagereadaloud",
                        "nopreview",   "nositelinkssearchbox",
                        "nosnippet",   "nosourceinfo",
                        "notranslate", "noyaca",
                        "noydir",      "snippet"});
}

// Whether `name`, found before a colon, is a crawler's and not a rule's, be it a misspelt one.
bool IsAgent(absl::string_view name) {
  return !name.empty() && !absl::ascii_isdigit(name[0]) && !absl::StrContains(name, ' ') &&
         !IsFlag(name) && !absl::StartsWithIgnoreCase(name, "max-") &&
         !absl::StartsWithIgnoreCase(name, "max_") && !absl::StartsWithIgnoreCase(name, "unavail");
}

// Applies a rule such as "max-snippet: 20". False if it is unknown.
bool ApplyValue(absl::string_view name, absl::string_view value, RobotsDirectives& directives) {
  if (IsOneOf(name, {"max-image-preview"})) return IsOneOf(value, {"none", "standard", "large"});
  int limit = 0;
  if (!absl::SimpleAtoi(value, &limit)) return false;
  if (limit == 0 && IsOneOf(name, {"max-snippet"})) directives.nosnippet = true;
  return true;
}

// Applies what stands between two commas, where spaces may separate more rules. False if any of
// them is unknown.
bool Apply(absl::string_view rules, RobotsDirectives& directives) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(rules, absl::ByAnyChar(" \t\r\n\f;:"), absl::SkipEmpty());
  bool known = true;
  bool index = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const absl::string_view word = words[i];
    if (IsOneOf(word, {"unavailable_after"})) break;
    if (TakesValue(word)) {
      ++i;
      known &= i < words.size() && ApplyValue(word, words[i], directives);
      continue;
    }
    known &= IsFlag(word);
    index |= IsOneOf(word, {"index"});
    directives.noindex |= IsOneOf(word, {"noindex", "none"});
    directives.nofollow |= IsOneOf(word, {"nofollow", "none"});
    directives.nosnippet |= IsOneOf(word, {"nosnippet"});
  }
  // "no index" does not ask to be indexed.
  directives.index |= index && known;
  return known;
}

// Whether `item` is what follows a comma in a date: "25 Jun 2030" or "June 25".
bool ContinuesDate(absl::string_view item) {
  const size_t digit = item.find_first_of("0123456789");
  return digit < item.find(':') && !absl::StartsWithIgnoreCase(item, "max-");
}

void AddList(absl::string_view list, bool may_name_agents, RobotsDirectives& directives) {
  bool for_googlebot = true;
  bool in_date = false;
  for (absl::string_view item : absl::StrSplit(list, ',')) {
    item = absl::StripAsciiWhitespace(item);
    if (in_date && ContinuesDate(item)) {
      if (for_googlebot) absl::StrAppend(&directives.unavailable_after.back(), ", ", item);
      continue;
    }
    const size_t colon = item.find(':');
    const absl::string_view name = absl::StripAsciiWhitespace(item.substr(0, colon));
    const bool prefixed = colon != absl::string_view::npos && IsAgent(name);
    if (prefixed && may_name_agents) {
      for_googlebot = IsOneOf(name, {"googlebot", "robots", "*"});
      item = absl::StripAsciiWhitespace(item.substr(colon + 1));
    }
    in_date = absl::StartsWithIgnoreCase(item, "unavailable_after");
    if (!for_googlebot) continue;
    if (in_date) {
      directives.unavailable_after.emplace_back(
          absl::StripAsciiWhitespace(item.substr(item.find(':') + 1)));
    }
    const bool known = (may_name_agents || !prefixed) && Apply(item, directives);
    if (!known && directives.unknown.size() < kMaxUnknown) {
      directives.unknown.push_back(base::RepairUtf8(item));
    }
  }
}

}  // namespace

void RobotsDirectives::AddHeader(absl::string_view line) {
  AddList(line, /*may_name_agents=*/true, *this);
}

void RobotsDirectives::AddMeta(absl::string_view name, absl::string_view content) {
  if (IsOneOf(absl::StripAsciiWhitespace(name), {"robots", "googlebot"})) {
    AddList(content, /*may_name_agents=*/false, *this);
  }
}

}  // namespace parallax::web
