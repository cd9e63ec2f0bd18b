#include "cli/print/gate_text.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "cli/print/severity.h"

namespace parallax::cli {
namespace {

using exports::GateVerdict;

constexpr size_t kLineColumns = 160;

std::string Fitted(const std::string& text) {
  return FitToWidth(base::Printable(text), kLineColumns);
}

// "2 new errors, 1 new warning", or "" if there is none from `least` up.
std::string CountsText(const std::map<v1::Severity, uint64_t>& counts, v1::Severity least,
                       absl::string_view adjective) {
  std::vector<std::string> parts;
  for (auto entry = counts.rbegin(); entry != counts.rend() && entry->first >= least; ++entry) {
    if (entry->second == 0) continue;
    parts.push_back(
        base::Counted(entry->second, absl::StrCat(adjective, SeverityWord(entry->first))));
  }
  return absl::StrJoin(parts, ", ");
}

std::string FindingText(const v1::Finding& finding, Style style) {
  return absl::StrFormat("  %s%s  %s\n%11s%s\n", SeverityColumn(finding.severity(), style),
                         base::Printable(finding.check_id()), Fitted(finding.url()), "",
                         style(Colour::kFaint, Fitted(finding.message())));
}

std::string NewFindingsText(const GateVerdict& verdict, Style style) {
  uint64_t total = 0;
  for (const auto& [severity, count] : verdict.counted) total += count;
  std::string text = absl::StrCat(
      style(Colour::kBold, "Against the baseline:"), " ", base::Counted(total, "new finding"),
      total == 0 ? "" : " (" + CountsText(verdict.counted, v1::SEVERITY_NOTICE, "") + ")", ", ",
      base::Grouped(verdict.known), " known\n", total == 0 ? "" : "\n");
  for (const v1::Finding& finding : verdict.worst) text += FindingText(finding, style);
  if (total > verdict.worst.size()) {
    absl::StrAppend(&text, "  and ", base::Grouped(total - verdict.worst.size()), " more\n");
  }
  return text;
}

// Each cause, with its URLs below it.
std::string GapsText(const std::vector<exports::Gap>& gaps) {
  return absl::StrJoin(gaps, "\nAlso: ", [](std::string* text, const exports::Gap& gap) {
    absl::StrAppend(text, base::Printable(gap.cause));
    for (const std::string& url : gap.urls) absl::StrAppend(text, "\n  ", Fitted(url));
  });
}

// What a pass does not speak for.
std::string UnevaluatedText(const v1::Summary& summary) {
  uint64_t checks = 0;
  for (const v1::CheckResult& check : summary.checks())
    checks += check.not_evaluated().empty() ? 0 : 1;
  if (checks == 0) return "";
  return absl::StrCat("; ", base::Counted(checks, "check"), " not evaluated everywhere");
}

}  // namespace

std::string GateText(const exports::GateRules& rules, const GateVerdict& verdict,
                     const v1::Summary& summary, Style style) {
  std::string text = rules.baseline ? "\n" + NewFindingsText(verdict, style) : "";
  if (!rules.fail_on) return text;
  const v1::Severity fail_on = *rules.fail_on;
  const auto ending_with = [&](Colour colour, absl::string_view word, absl::string_view why) {
    return absl::StrCat(text, "\n", style(colour, word), " (--fail-on ", SeverityWord(fail_on),
                        "): ", why, "\n");
  };
  const absl::string_view adjective = rules.baseline ? "new " : "";
  if (verdict.outcome == GateVerdict::Outcome::kFailed) {
    return ending_with(Colour::kRed, "Gate failed",
                       CountsText(verdict.counted, fail_on, adjective));
  }
  if (verdict.outcome == GateVerdict::Outcome::kUndecided) {
    return ending_with(Colour::kYellow, "Gate undecided", GapsText(verdict.gaps));
  }
  return ending_with(
      Colour::kGreen, "Gate passed",
      absl::StrCat("no ", adjective, "finding is that severe", UnevaluatedText(summary)));
}

}  // namespace parallax::cli
