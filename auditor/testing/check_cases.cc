#include "auditor/testing/check_cases.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

std::string OutcomeOf(absl::string_view check_id, const Verdicts& verdicts) {
  std::vector<std::string> severities;
  std::set<std::string> ids;
  for (const Verdicts::Found& found : verdicts.found) {
    const v1::Finding& finding = found.finding;
    if (finding.check_id() != check_id) continue;
    EXPECT_TRUE(ids.insert(finding.finding_id()).second) << finding.message();
    severities.push_back(
        absl::AsciiStrToLower(v1::Severity_Name(finding.severity()).substr(sizeof "SEVERITY")));
  }
  if (!severities.empty()) return absl::StrJoin(severities, " ");
  for (const Unevaluated& each : verdicts.not_evaluated) {
    if (each.check_id == check_id) return kNotEvaluated;
  }
  return kPasses;
}

}  // namespace

void ExpectOutcomes(absl::string_view check_id, const std::vector<CheckCase>& cases) {
  bool fires = false;
  for (const CheckCase& each : cases) {
    EXPECT_EQ(OutcomeOf(check_id, each.verdicts), each.outcome) << check_id << ": " << each.name;
    fires |= each.outcome != kPasses && each.outcome != kNotEvaluated;
  }
  EXPECT_TRUE(fires) << "no case fires " << check_id;
}

}  // namespace parallax::auditor
