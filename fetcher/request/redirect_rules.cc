#include "fetcher/request/redirect_rules.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "web/url/comparison_key.h"
#include "web/url/url.h"

namespace parallax::fetcher {
namespace {

using Replacements = std::vector<std::pair<absl::string_view, absl::string_view>>;

bool IsLocation(absl::string_view text) {
  return absl::StartsWith(text, "/") || absl::StrContains(text, "://");
}

// Takes the segments off the start of `path`, and notes what stood for each ":name". With
// `open_ended`, the last one need only start the rest.
bool ConsumeSegments(const std::vector<std::string>& segments, bool open_ended,
                     absl::string_view& path, Replacements& names) {
  for (const std::string& wanted : segments) {
    if (!absl::ConsumePrefix(&path, "/")) return wanted.empty() && path.empty();
    const absl::string_view found = path.substr(0, path.find('/'));
    if (open_ended && &wanted == &segments.back()) {
      if (!absl::StartsWith(web::ComparisonKey(found), wanted)) return false;
      path.remove_prefix(std::min(wanted.size(), path.size()));
      return true;
    }
    if (absl::StartsWith(wanted, ":") && !found.empty()) {
      names.emplace_back(wanted, found);
    } else if (web::ComparisonKey(found) != wanted) {
      return false;
    }
    path.remove_prefix(found.size());
  }
  return true;
}

}  // namespace

RedirectRules::RedirectRules(absl::string_view text) {
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    if (std::optional<Rule> rule = ParseLine(line)) rules_.push_back(*std::move(rule));
  }
}

std::optional<RedirectRules::Rule> RedirectRules::ParseLine(absl::string_view line) {
  std::vector<absl::string_view> words =
      absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  words.erase(std::ranges::find_if(words, [](absl::string_view word) { return word[0] == '#'; }),
              words.end());
  if (words.size() < 2 || words.size() > 3 || !IsLocation(words[0]) || !IsLocation(words[1])) {
    return std::nullopt;
  }
  Rule rule = {.result = {.target = std::string(words[1])}};
  absl::string_view status = words.size() == 3 ? words[2] : "301";
  rule.result.is_forced = absl::ConsumeSuffix(&status, "!");
  int& code = rule.result.status_code;
  if (!absl::SimpleAtoi(status, &code) || code < 200 || code > 599) return std::nullopt;

  const std::optional<web::Url> from = web::Url::Parse("http://folder/")->Resolve(words[0]);
  if (!from) return std::nullopt;
  if (words[0][0] != '/') rule.origin = from->origin();
  const std::string key = web::ComparisonKey(from->path());
  absl::string_view path = key;
  rule.has_splat = absl::ConsumeSuffix(&path, "*");
  if (!rule.has_splat) absl::ConsumeSuffix(&path, "/");
  if (!path.empty()) rule.segments = absl::StrSplit(path.substr(1), '/');
  return rule;
}

std::optional<RedirectRules::Match> RedirectRules::Find(absl::string_view origin,
                                                        absl::string_view path) const {
  for (const Rule& rule : rules_) {
    absl::string_view rest = path;
    Replacements names;
    if ((!rule.origin.empty() && rule.origin != origin) ||
        !ConsumeSegments(rule.segments, rule.has_splat, rest, names)) {
      continue;
    }
    if (!rule.has_splat && !rest.empty() && rest != "/") continue;
    if (rule.has_splat) names.emplace_back(":splat", rest);
    Match match = rule.result;
    absl::StrReplaceAll(names, &match.target);
    return match;
  }
  return std::nullopt;
}

}  // namespace parallax::fetcher
