#include "cli/print/gate_text.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

v1::Finding Found(const std::string& id, v1::Severity severity) {
  v1::Finding finding;
  finding.set_finding_id(id);
  finding.set_url("/" + id + "\033");
  finding.set_severity(severity);
  return finding;
}

TEST(GateText, ShowsTheWorstNewFindingsAndFailsOnThemAlone) {
  std::vector<v1::Finding> findings(30, Found("mild", v1::SEVERITY_NOTICE));
  findings.push_back(Found("known", v1::SEVERITY_ERROR));
  findings.push_back(Found("worst", v1::SEVERITY_ERROR));
  exports::CrawlRecords records;
  records.findings = [&](const std::string& /*crawl*/, const auto& visit) {
    absl::Status status;
    for (const v1::Finding& finding : findings) status.Update(visit(finding));
    return status;
  };
  exports::GateRules rules = {.fail_on = v1::SEVERITY_WARNING};
  rules.baseline.emplace().insert("known");

  const std::string text = GateText(rules, DecideGate(rules, records).value(), {}, {});
  for (const char* part : {"31 new findings (1 error, 30 notices), 1 known", "/worst",
                           "and 11 more", ": 1 new error\n"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(text, Not(HasSubstr("\033")));
}

}  // namespace
}  // namespace parallax::cli
