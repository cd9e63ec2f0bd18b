#include "cli/flags/gate_flags.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/text/text_file.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "cli/print/severity.h"
#include "client/crawl_state.h"

namespace parallax::cli {
namespace {

constexpr size_t kNewFindingsShown = 20;
constexpr size_t kLineColumns = 160;

bool IsWorse(const v1::Finding& a, const v1::Finding& b) {
  return std::forward_as_tuple(b.severity(), a.check_id(), a.url()) <
         std::forward_as_tuple(a.severity(), b.check_id(), b.url());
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
  const auto fit = [](const std::string& text) {
    return FitToWidth(base::Printable(text), kLineColumns);
  };
  return absl::StrFormat("  %s%s  %s\n%11s%s\n", SeverityColumn(finding.severity(), style),
                         base::Printable(finding.check_id()), fit(finding.url()), "",
                         style(Colour::kFaint, fit(finding.message())));
}

// Why the absence of a finding proves nothing, if so.
std::optional<std::string> GapIn(const v1::Crawl& crawl, const v1::Summary& summary) {
  if (std::optional<std::string> partial = client::PartialCoverage(crawl)) return partial;
  if (const uint64_t lost = summary.unreadable_observations(); lost > 0) {
    return base::Counted(lost, "observation") + " could not be read from storage";
  }
  if (!summary.complete()) return "the site-wide checks have not finished";
  return std::nullopt;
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

FlagGroup GateFlags() {
  return {"Gate",
          {{.name = "fail-on",
            .type = FlagType::kChoice,
            .choices = {"error", "warning", "notice"},
            .help = "Exit with 1 if a finding is this severe or worse"},
           {.name = "baseline",
            .type = FlagType::kPath,
            .placeholder = "FILE",
            .help = "Count only the findings that this output of `export findings` lacks"}}};
}

absl::StatusOr<FindingGate> FindingGate::Of(const Arguments& arguments) {
  std::optional<Baseline> baseline;
  if (const std::string path = arguments.Text("baseline"); !path.empty()) {
    ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(path));
    ASSIGN_OR_RETURN(baseline, ParseBaseline(text, path));
  }
  return FindingGate(SeverityNamed(arguments.Text("fail-on")), std::move(baseline));
}

FindingGate::FindingGate(std::optional<v1::Severity> fail_on, std::optional<Baseline> baseline)
    : fail_on_(fail_on), baseline_(std::move(baseline)) {}

void FindingGate::Add(const v1::Finding& finding) {
  if (baseline_->contains(finding.finding_id())) {
    ++known_;
    return;
  }
  ++new_[finding.severity()];
  if (shown_.size() == kNewFindingsShown) {
    if (!IsWorse(finding, shown_.back())) return;
    shown_.pop_back();
  }
  shown_.insert(std::ranges::upper_bound(shown_, finding, IsWorse), finding);
}

GateVerdict FindingGate::Judge(const v1::Crawl& crawl, const v1::Summary& summary,
                               Style style) const {
  GateVerdict verdict;
  if (has_baseline()) verdict.text = "\n" + NewFindingsText(style);
  if (!fail_on_) return verdict;

  const Counts all = {{v1::SEVERITY_ERROR, summary.errors()},
                      {v1::SEVERITY_WARNING, summary.warnings()},
                      {v1::SEVERITY_NOTICE, summary.notices()}};
  const absl::string_view adjective = has_baseline() ? "new " : "";
  const std::string failing = CountsText(has_baseline() ? new_ : all, *fail_on_, adjective);
  const auto set_verdict = [&](ExitCode code, Colour colour, absl::string_view word,
                               absl::string_view why) {
    verdict.exit_code = code;
    absl::StrAppend(&verdict.text, "\n", style(colour, word), " (--fail-on ",
                    SeverityWord(*fail_on_), "): ", base::Printable(why), "\n");
  };
  if (!failing.empty()) {
    set_verdict(ExitCode::kFindings, Colour::kRed, "Gate failed", failing);
  } else if (const std::optional<std::string> gap = GapIn(crawl, summary)) {
    set_verdict(ExitCode::kFailed, Colour::kYellow, "Gate undecided", *gap);
  } else {
    set_verdict(ExitCode::kDone, Colour::kGreen, "Gate passed",
                absl::StrCat("no ", adjective, "finding is that severe", UnevaluatedText(summary)));
  }
  return verdict;
}

std::string FindingGate::NewFindingsText(Style style) const {
  uint64_t total = 0;
  for (const auto& [severity, count] : new_) total += count;
  std::string text = absl::StrCat(
      style(Colour::kBold, "Against the baseline:"), " ", base::Counted(total, "new finding"),
      total == 0 ? "" : " (" + CountsText(new_, v1::SEVERITY_NOTICE, "") + ")", ", ",
      base::Grouped(known_), " known\n", total == 0 ? "" : "\n");
  for (const v1::Finding& finding : shown_) text += FindingText(finding, style);
  if (total > shown_.size()) {
    absl::StrAppend(&text, "  and ", base::Grouped(total - shown_.size()), " more\n");
  }
  return text;
}

}  // namespace parallax::cli
