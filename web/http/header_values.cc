#include "web/http/header_values.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/http/date.h"

namespace parallax::web {
namespace {

constexpr absl::string_view kSpace = " \t\n\f\r";

absl::string_view Take(size_t length, absl::string_view& text) {
  const absl::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

absl::string_view TakeUntil(absl::string_view stops, absl::string_view& text) {
  return Take(text.find_first_of(stops), text);
}

absl::string_view TakeWhile(absl::string_view members, absl::string_view& text) {
  return Take(text.find_first_not_of(members), text);
}

std::string TakeParameterValue(absl::string_view& text) {
  TakeWhile(kSpace, text);
  if (!absl::ConsumePrefix(&text, "\"")) {
    return std::string(absl::StripAsciiWhitespace(TakeUntil(";,", text)));
  }
  std::string value;
  while (!text.empty() && !absl::ConsumePrefix(&text, "\"")) {
    if (text.size() > 1) absl::ConsumePrefix(&text, "\\");
    value += Take(1, text).front();
  }
  return value;
}

// Reads up to the comma that ends the link.
void TakeParameters(absl::string_view& text, HeaderLink& link) {
  bool has_rel = false;
  for (TakeUntil(";,", text); absl::ConsumePrefix(&text, ";"); TakeUntil(";,", text)) {
    const absl::string_view name = absl::StripAsciiWhitespace(TakeUntil("=;,", text));
    if (!absl::ConsumePrefix(&text, "=")) continue;
    std::string value = TakeParameterValue(text);
    if (absl::EqualsIgnoreCase(name, "hreflang")) {
      link.hreflang.push_back(std::move(value));
    } else if (absl::EqualsIgnoreCase(name, "rel") && !std::exchange(has_rel, true)) {
      absl::AsciiStrToLower(&value);
      link.rel = absl::StrSplit(value, absl::ByAnyChar(kSpace), absl::SkipEmpty());
    }
  }
}

// What follows "url =", or all of `text` if it does not start so.
absl::string_view AfterUrlKey(absl::string_view text) {
  if (!absl::StartsWithIgnoreCase(text, "url")) return text;
  absl::string_view rest = absl::StripLeadingAsciiWhitespace(text.substr(3));
  return absl::ConsumePrefix(&rest, "=") ? absl::StripLeadingAsciiWhitespace(rest) : text;
}

}  // namespace

std::vector<HeaderLink> ParseLinkHeader(absl::string_view value) {
  std::vector<HeaderLink> links;
  for (TakeWhile(", \t\r\n", value); !value.empty(); TakeWhile(", \t\r\n", value)) {
    HeaderLink link;
    const bool bracketed = absl::ConsumePrefix(&value, "<");
    if (bracketed) {
      link.target = std::string(TakeUntil(">", value));
      if (value.empty()) break;
    }
    TakeParameters(value, link);
    if (bracketed) links.push_back(std::move(link));
  }
  return links;
}

// HTML's "shared declarative refresh steps".
std::optional<std::string> ParseRefresh(absl::string_view value) {
  TakeWhile(kSpace, value);
  if (TakeWhile("0123456789.", value).empty()) return std::nullopt;
  const bool spaced = !TakeWhile(kSpace, value).empty();
  if (!absl::ConsumePrefix(&value, ";") && !absl::ConsumePrefix(&value, ",") && !spaced) {
    return std::nullopt;
  }
  TakeWhile(kSpace, value);
  value = AfterUrlKey(value);
  if (absl::StartsWith(value, "'") || absl::StartsWith(value, "\"")) {
    const absl::string_view quote = Take(1, value);
    value = TakeUntil(quote, value);
  }
  value = absl::StripAsciiWhitespace(value);
  if (value.empty()) return std::nullopt;
  return std::string(value);
}

std::optional<absl::Duration> ParseRetryAfter(absl::string_view value, absl::Time now) {
  value = absl::StripAsciiWhitespace(value);
  if (!value.empty() && std::all_of(value.begin(), value.end(), absl::ascii_isdigit)) {
    uint32_t seconds = 0;
    return absl::Seconds(absl::SimpleAtoi(value, &seconds) ? seconds : UINT32_MAX);
  }
  const std::optional<absl::Time> date = ParseHttpDate(value);
  if (!date) return std::nullopt;
  return std::max(*date - now, absl::ZeroDuration());
}

}  // namespace parallax::web
