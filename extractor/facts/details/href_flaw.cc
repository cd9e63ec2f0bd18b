#include "extractor/facts/details/href_flaw.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

bool Matches(absl::string_view text, const LazyRE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, *pattern);
}

// "" if it has none.
absl::string_view SchemeOf(absl::string_view href) {
  const auto end = std::ranges::find_if_not(
      href, [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.'; });
  return end != href.end() && *end == ':' ? href.substr(0, end - href.begin()) : "";
}

bool IsUnfilled(absl::string_view href) {
  if (absl::StrContains(href, '{') &&
      (absl::StrContains(href, "{{") || absl::StrContains(href, "${"))) {
    return true;
  }
  if (absl::StrContains(href, '[') && (absl::StrContains(href, "[object Object]") ||
                                       absl::StrContains(href, "[object%20Object]"))) {
    return true;
  }
  const absl::string_view path = absl::StripSuffix(href.substr(0, href.find('?')), "/");
  return path == "undefined" || absl::EndsWith(path, "/undefined");
}

// An archive's URL has another in its path, so only the place of the host counts.
bool DoublesScheme(absl::string_view href) {
  static constexpr LazyRE2 kDoubled = {R"((?i)^https?:/*(https?(:|//)|[^/?]*https?://))"};
  return href.find("ttp", 2) != absl::string_view::npos && Matches(href, kDoubled);
}

bool IsEmailAddress(absl::string_view href) {
  static constexpr LazyRE2 kAddress = {R"(^[\w.+-]+@([[:alnum:]-]+\.)+[[:alpha:]]{2,}($|\?))"};
  // Such as "logo@2x.png".
  static constexpr LazyRE2 kFile = {R"((?i)\.(png|jpe?g|gif|webp|avif|svg|pdf|html?|js|css)$)"};
  return absl::StrContains(href, '@') && Matches(href, kAddress) && !Matches(href, kFile);
}

}  // namespace

v1::MalformedLink::Flaw FlawOfHref(absl::string_view href, bool resolves) {
  href = absl::StripAsciiWhitespace(href.substr(0, href.find('#')));
  if (absl::StartsWithIgnoreCase(href, "www.")) return v1::MalformedLink::FLAW_MISSING_SCHEME;
  if (!resolves) {
    const absl::string_view scheme = SchemeOf(href);
    if (!scheme.empty() && !absl::EqualsIgnoreCase(scheme, "http") &&
        !absl::EqualsIgnoreCase(scheme, "https")) {
      return v1::MalformedLink::FLAW_UNSPECIFIED;
    }
  }
  if (IsUnfilled(href)) return v1::MalformedLink::FLAW_UNFILLED_TEMPLATE;
  if (DoublesScheme(href)) return v1::MalformedLink::FLAW_DOUBLED_SCHEME;
  if (IsEmailAddress(href)) return v1::MalformedLink::FLAW_BARE_EMAIL_ADDRESS;
  return resolves ? v1::MalformedLink::FLAW_UNSPECIFIED : v1::MalformedLink::FLAW_UNPARSABLE;
}

}  // namespace parallax::extractor
