#include "auditor/catalogue.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "auditor/checks/all_checks.h"
#include "base/status_macros.h"
#include "base/text/edit_distance.h"
#include "re2/re2.h"

namespace parallax::auditor {
namespace {

// The item whose `name` is closest to `wanted`. There must be one.
template <typename Item>
const Item& Nearest(const std::vector<Item>& items, absl::string_view Item::* name,
                    absl::string_view wanted) {
  constexpr size_t kMaxCompared = 100;
  return *std::ranges::min_element(items, {}, [&](const Item& item) {
    return base::EditDistance(wanted.substr(0, kMaxCompared), item.*name);
  });
}

absl::StatusOr<const Check*> FindCheck(absl::string_view id) {
  const Check& nearest = Nearest(AllChecks(), &Check::id, id);
  if (nearest.id == id) return &nearest;
  return absl::InvalidArgumentError(
      absl::StrCat("there is no check \"", id, "\"; did you mean \"", nearest.id, "\"?"));
}

absl::Status ValidateThreshold(const Check& check, absl::string_view name, double value) {
  const std::string unknown = absl::StrCat(check.id, " has no threshold \"", name, "\"");
  if (check.thresholds.empty()) return absl::InvalidArgumentError(unknown + ", nor any other");
  const Threshold& nearest = Nearest(check.thresholds, &Threshold::name, name);
  if (nearest.name != name) {
    return absl::InvalidArgumentError(
        absl::StrCat(unknown, "; did you mean \"", nearest.name, "\"?"));
  }
  if (std::isfinite(value) && value >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(check.id, ": ", name, " must be a number from 0 up, not ", value));
}

absl::Status ValidateCheckSettings(const Check& check, const v1::CheckSettings& settings) {
  if (!v1::Severity_IsValid(settings.severity())) {
    return absl::InvalidArgumentError(
        absl::StrCat(check.id, ": the severity must be error, warning or notice"));
  }
  for (const auto& [name, value] : settings.thresholds()) {
    RETURN_IF_ERROR(ValidateThreshold(check, name, value));
  }
  for (const std::string& pattern : settings.ignore()) {
    if (const RE2 compiled(pattern, RE2::Quiet); !compiled.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(check.id, ": the ignore pattern \"", pattern,
                                                     "\" is not valid RE2: ", compiled.error()));
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateSearch(const v1::Search& search) {
  constexpr size_t kMaxBytes = 4096;
  if (search.name().empty() || search.name().size() > kMaxBytes) {
    return absl::InvalidArgumentError("each search needs a name of at most 4 KiB");
  }
  const auto refuse = [&](absl::string_view problem) {
    return absl::InvalidArgumentError(absl::StrCat("the search \"", search.name(), "\" ", problem));
  };
  if (search.pattern().empty()) return refuse("needs a pattern");
  for (const auto& [key, pattern] :
       {std::pair("pattern", search.pattern()), std::pair("urls", search.urls())}) {
    if (pattern.size() > kMaxBytes) return refuse(absl::StrCat("has over 4 KiB in ", key));
    if (const RE2 compiled(pattern, RE2::Quiet); !compiled.ok()) {
      return refuse(absl::StrCat("has no valid RE2 in ", key, ": ", compiled.error()));
    }
  }
  if (search.expect() != v1::SEARCH_EXPECTATION_PRESENT &&
      search.expect() != v1::SEARCH_EXPECTATION_ABSENT) {
    return refuse("needs expect, which is \"present\" or \"absent\"");
  }
  if (!v1::Severity_IsValid(search.severity())) return refuse("has an unknown severity");
  if (!v1::SearchSource_IsValid(search.source())) return refuse("has an unknown source");
  return absl::OkStatus();
}

absl::Status ValidateSearches(const v1::AuditSettings& settings) {
  constexpr int kMaxSearches = 100;
  if (settings.searches_size() > kMaxSearches) {
    return absl::InvalidArgumentError(absl::StrCat("there are over ", kMaxSearches, " searches"));
  }
  std::set<std::string> names;
  for (const v1::Search& search : settings.searches()) {
    RETURN_IF_ERROR(ValidateSearch(search));
    if (!names.insert(search.name()).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("two searches are named \"", search.name(), "\""));
    }
  }
  return absl::OkStatus();
}

}  // namespace

const std::vector<v1::Check>& Catalogue() {
  static const std::vector<v1::Check>* const catalogue = [] {
    auto* entries = new std::vector<v1::Check>;
    for (const Check& check : AllChecks()) {
      v1::Check& entry = entries->emplace_back();
      entry.set_id(std::string(check.id));
      entry.set_severity(check.severity);
      entry.set_category(std::string(check.category));
      entry.set_summary(std::string(check.summary));
      entry.set_why(std::string(check.why));
      entry.set_fix(std::string(check.fix));
      for (const auto& [name, value] : check.thresholds) {
        (*entry.mutable_thresholds())[std::string(name)] = value;
      }
    }
    return entries;
  }();
  return *catalogue;
}

std::vector<std::pair<absl::string_view, double>> DefaultThresholds(absl::string_view id) {
  std::vector<std::pair<absl::string_view, double>> defaults;
  const auto check = std::ranges::find(AllChecks(), id, &Check::id);
  if (check == AllChecks().end()) return defaults;
  defaults.reserve(check->thresholds.size());
  for (const auto& [name, value] : check->thresholds) defaults.emplace_back(name, value);
  return defaults;
}

absl::Status ValidateCheckId(absl::string_view id) { return FindCheck(id).status(); }

absl::Status ValidateAuditSettings(const v1::AuditSettings& settings) {
  for (const auto& [id, own] : settings.checks()) {
    ASSIGN_OR_RETURN(const Check* check, FindCheck(id));
    RETURN_IF_ERROR(ValidateCheckSettings(*check, own));
  }
  for (const v1::Agent& agent : settings.agents()) {
    if (agent.token().empty()) return absl::InvalidArgumentError("an agent needs a token");
  }
  return ValidateSearches(settings);
}

}  // namespace parallax::auditor
