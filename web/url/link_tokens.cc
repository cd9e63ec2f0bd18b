#include "web/url/link_tokens.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

namespace parallax::web {
namespace {

// Tells "3f9a1c07be" from "42", "keynote2024" and "opening-keynote".
bool LooksRandom(absl::string_view value) {
  if (value.size() >= 20 && std::ranges::all_of(value, absl::ascii_isalnum)) return true;
  int alternations = 0;
  for (size_t i = 1; i < value.size(); ++i) {
    const bool in_word = absl::ascii_isalnum(value[i - 1]) && absl::ascii_isalnum(value[i]);
    if (in_word && absl::ascii_isdigit(value[i - 1]) != absl::ascii_isdigit(value[i])) {
      ++alternations;
    }
  }
  return value.size() >= 8 && alternations >= 3;
}

// "annonce" is French for an advertisement.
constexpr LazyRE2 kNonceName = {
    R"((?i)(.*[^a-z])?(wp|ajax|auth|csp|form|security)?nonce([^a-z].*)?|.*([cx]srf|antiforgery).*)"
    R"(|_token|_*(authenticity|request_?verification)[-_]?token)"};

// Stricter than `IsToken`, since a mistake here merges two pages.
bool IsNonce(absl::string_view parameter) {
  constexpr size_t kMinBytes = 10;
  const size_t equals = parameter.find('=');
  if (equals == absl::string_view::npos) return false;
  const absl::string_view value = parameter.substr(equals + 1);
  return value.size() >= kMinBytes && std::ranges::any_of(value, absl::ascii_isdigit) &&
         RE2::FullMatch({parameter.data(), equals}, *kNonceName);
}

bool IsToken(absl::string_view parameter) {
  static constexpr LazyRE2 kTokenName = {
      R"((?i).*sess(ion)?[-_.]?(id|key|token)|aspsessionid.*|cfid|cftoken|oscsid|zenid)"
      R"(|_*(form|security)[-_]?token|form_?key)"};
  // Sites also give these names to real parameters.
  static constexpr LazyRE2 kAmbiguousName = {
      R"((?i)_*(s|sid|sess|session|token|security|.*nonce))"};
  const size_t equals = parameter.find('=');
  if (equals == absl::string_view::npos) return false;
  const re2::StringPiece name(parameter.data(), equals);
  return RE2::FullMatch(name, *kNonceName) || RE2::FullMatch(name, *kTokenName) ||
         (RE2::FullMatch(name, *kAmbiguousName) && LooksRandom(parameter.substr(equals + 1)));
}

}  // namespace

std::string WithoutTokens(absl::string_view href) {
  const size_t mark = std::min(href.find('?'), href.size());
  std::string kept;
  for (absl::string_view path = href.substr(0, mark); !path.empty();) {
    const absl::string_view part =
        path.substr(0, path.find_first_of(path[0] == ';' ? ";/" : ";", 1));
    if (part[0] != ';' || !IsToken(part.substr(1))) absl::StrAppend(&kept, part);
    path.remove_prefix(part.size());
  }
  if (mark == href.size()) return kept;
  absl::string_view separator = "?";
  for (const absl::string_view parameter :
       absl::StrSplit(href.substr(mark + 1), absl::ByAnyChar("&;"))) {
    if (IsToken(parameter)) continue;
    absl::StrAppend(&kept, separator, parameter);
    separator = "&";
  }
  return kept;
}

std::string WithoutNonces(std::string href) {
  const size_t mark = href.find('?');
  if (mark == std::string::npos) return href;
  std::vector<absl::string_view> parameters =
      absl::StrSplit(absl::string_view(href).substr(mark + 1), '&');
  if (std::erase_if(parameters, IsNonce) == 0) return href;
  return absl::StrCat(href.substr(0, mark), parameters.empty() ? "" : "?",
                      absl::StrJoin(parameters, "&"));
}

}  // namespace parallax::web
