#include "auditor/stage/tally.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "absl/algorithm/container.h"
#include "auditor/catalogue.h"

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

}  // namespace

void AddToTally(const v1::Finding& finding, internal::Tally& tally) {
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
  v1::CheckResult& result = *check.mutable_result();
  result.set_findings(result.findings() + 1);
  result.set_severity(std::max(result.severity(), finding.severity()));
  AddExample(finding.url(), result);
}

void AddToTally(const internal::Tally& part, internal::Tally& tally) {
  for (const auto& [id, more] : part.checks()) {
    internal::CheckTally& check = (*tally.mutable_checks())[id];
    check.set_errors(check.errors() + more.errors());
    check.set_warnings(check.warnings() + more.warnings());
    check.set_notices(check.notices() + more.notices());
    v1::CheckResult& result = *check.mutable_result();
    result.set_findings(result.findings() + more.result().findings());
    result.set_severity(std::max(result.severity(), more.result().severity()));
    for (const std::string& url : more.result().example_urls()) AddExample(url, result);
    for (const auto& [reason, count] : more.result().not_evaluated()) {
      (*result.mutable_not_evaluated())[reason] += count;
    }
  }
}

void CountUnevaluated(const std::string& check_id, const std::string& reason,
                      internal::Tally& tally) {
  ++(*(*tally.mutable_checks())[check_id].mutable_result()->mutable_not_evaluated())[reason];
}

void FillSummary(const internal::Tally& tally, v1::Summary& summary) {
  for (const auto& [id, check] : tally.checks()) {
    summary.set_errors(summary.errors() + check.errors());
    summary.set_warnings(summary.warnings() + check.warnings());
    summary.set_notices(summary.notices() + check.notices());
    v1::CheckResult& result = *summary.add_checks() = check.result();
    result.set_check_id(id);
    const auto entry = std::ranges::find(Catalogue(), id, &v1::Check::id);
    if (entry != Catalogue().end()) result.set_summary(entry->summary());
  }
  std::sort(summary.mutable_checks()->begin(), summary.mutable_checks()->end(),
            [](const v1::CheckResult& a, const v1::CheckResult& b) {
              return std::forward_as_tuple(b.severity(), b.findings(), a.check_id()) <
                     std::forward_as_tuple(a.severity(), a.findings(), b.check_id());
            });
}

}  // namespace parallax::auditor
