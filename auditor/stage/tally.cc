#include "auditor/stage/tally.h"

#include <algorithm>
#include <set>
#include <string>
#include <tuple>

#include "absl/algorithm/container.h"
#include "auditor/catalogue.h"
#include "auditor/checks/all_checks.h"

namespace parallax::auditor {
namespace {

// Keeps the shortest URLs, which tend to be the pages that matter most.
void AddExample(const std::string& url, v1::CheckResult& result) {
  constexpr int kMaxExamples = 3;
  auto& examples = *result.mutable_example_urls();
  if (absl::c_linear_search(examples, url)) return;
  result.add_example_urls(url);
  std::sort(examples.begin(), examples.end(), [](const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  if (examples.size() > kMaxExamples) examples.RemoveLast();
}

void Count(const v1::Finding& finding, v1::CheckResult& result) {
  result.set_findings(result.findings() + 1);
  result.set_severity(std::max(result.severity(), finding.severity()));
  AddExample(finding.url(), result);
}

v1::CheckResult& ConsequenceOf(v1::CheckResult& cause, const std::string& check_id) {
  for (v1::CheckResult& known : *cause.mutable_consequences()) {
    if (known.check_id() == check_id) return known;
  }
  v1::CheckResult& added = *cause.add_consequences();
  added.set_check_id(check_id);
  return added;
}

void Merge(const v1::CheckResult& more, v1::CheckResult& result) {
  result.set_findings(result.findings() + more.findings());
  result.set_severity(std::max(result.severity(), more.severity()));
  for (const std::string& url : more.example_urls()) AddExample(url, result);
  for (const auto& [reason, count] : more.not_evaluated()) {
    (*result.mutable_not_evaluated())[reason] += count;
  }
  for (const v1::CheckResult& consequence : more.consequences()) {
    Merge(consequence, ConsequenceOf(result, consequence.check_id()));
  }
}

// A thousand notices that cause one error rank as one error.
uint64_t CountOfWorst(const v1::CheckResult& result) {
  const v1::Severity worst = WorstOf(result);
  uint64_t count = result.severity() == worst ? result.findings() : 0;
  for (const v1::CheckResult& each : result.consequences()) {
    if (each.severity() == worst) count += each.findings();
  }
  return count;
}

bool IsHeadline(const v1::Finding& finding) {
  static const auto* const ids = [] {
    auto* found = new std::set<absl::string_view>;
    for (const Check& check : AllChecks()) {
      if (check.is_headline) found->insert(check.id);
    }
    return found;
  }();
  return ids->contains(finding.check_id());
}

void AddHeadline(const v1::Finding& finding, internal::Tally& tally) {
  constexpr int kMaxHeadlines = 5;
  auto& headlines = *tally.mutable_headlines();
  *headlines.Add() = finding;
  absl::c_sort(headlines, [](const v1::Finding& a, const v1::Finding& b) {
    return std::forward_as_tuple(b.severity(), a.url(), a.message()) <
           std::forward_as_tuple(a.severity(), b.url(), b.message());
  });
  if (headlines.size() > kMaxHeadlines) headlines.RemoveLast();
}

// Adds the catalogue's summaries, and puts the worst first.
void Present(google::protobuf::RepeatedPtrField<v1::CheckResult>& results) {
  for (v1::CheckResult& result : results) {
    const auto entry = std::ranges::find(Catalogue(), result.check_id(), &v1::Check::id);
    if (entry != Catalogue().end()) result.set_summary(entry->summary());
    Present(*result.mutable_consequences());
  }
  absl::c_sort(results, [](const v1::CheckResult& a, const v1::CheckResult& b) {
    return std::forward_as_tuple(WorstOf(b), CountOfWorst(b), a.check_id()) <
           std::forward_as_tuple(WorstOf(a), CountOfWorst(a), b.check_id());
  });
}

}  // namespace

void AddToTally(const internal::StoredFinding& entry, internal::Tally& tally) {
  const v1::Finding& finding = entry.finding();
  internal::CheckTally& check = (*tally.mutable_checks())[finding.check_id()];
  switch (finding.severity()) {
    case v1::SEVERITY_ERROR:
      check.set_errors(check.errors() + 1);
      break;
    case v1::SEVERITY_WARNING:
      check.set_warnings(check.warnings() + 1);
      break;
    default:
      check.set_notices(check.notices() + 1);
  }
  Count(finding, *check.mutable_result());
  if (IsHeadline(finding)) AddHeadline(finding, tally);

  const std::string& cause_id =
      finding.has_caused_by() ? entry.cause_check_id() : finding.check_id();
  v1::CheckResult& cause = (*tally.mutable_causes())[cause_id];
  Count(finding, cause_id == finding.check_id() ? cause : ConsequenceOf(cause, finding.check_id()));
}

void AddToTally(const internal::Tally& part, internal::Tally& tally) {
  for (const auto& [id, more] : part.checks()) {
    internal::CheckTally& check = (*tally.mutable_checks())[id];
    check.set_errors(check.errors() + more.errors());
    check.set_warnings(check.warnings() + more.warnings());
    check.set_notices(check.notices() + more.notices());
    Merge(more.result(), *check.mutable_result());
  }
  for (const auto& [id, more] : part.causes()) Merge(more, (*tally.mutable_causes())[id]);
  for (const v1::Finding& finding : part.headlines()) AddHeadline(finding, tally);
}

void CountUnevaluated(const std::string& check_id, const std::string& reason,
                      internal::Tally& tally) {
  ++(*(*tally.mutable_checks())[check_id].mutable_result()->mutable_not_evaluated())[reason];
}

void UseChecksAsCauses(internal::Tally& tally) {
  tally.clear_causes();
  for (const auto& [id, check] : tally.checks()) {
    if (check.result().findings() == 0) continue;
    ((*tally.mutable_causes())[id] = check.result()).clear_not_evaluated();
  }
}

v1::Severity WorstOf(const v1::CheckResult& result) {
  v1::Severity worst = result.severity();
  for (const v1::CheckResult& each : result.consequences())
    worst = std::max(worst, each.severity());
  return worst;
}

void FillSummary(const internal::Tally& tally, v1::Summary& summary) {
  for (const auto& [id, check] : tally.checks()) {
    summary.set_errors(summary.errors() + check.errors());
    summary.set_warnings(summary.warnings() + check.warnings());
    summary.set_notices(summary.notices() + check.notices());
    (*summary.add_checks() = check.result()).set_check_id(id);
  }
  for (const auto& [id, cause] : tally.causes()) (*summary.add_causes() = cause).set_check_id(id);
  *summary.mutable_headlines() = tally.headlines();
  Present(*summary.mutable_checks());
  Present(*summary.mutable_causes());
}

}  // namespace parallax::auditor
