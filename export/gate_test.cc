#include "export/gate.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::exports {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using enum GateVerdict::Outcome;

class GateTest : public ::testing::Test {
 protected:
  GateTest() : pages_(10) {
    records_.crawl.set_state(v1::CRAWL_STATE_FINISHED);
    records_.summary.set_complete(true);
    records_.observations = [this](const std::string& /*crawl*/, const auto& visit) {
      absl::Status status;
      for (const v1::PageObservation& seen : pages_) status.Update(visit(seen));
      return status;
    };
    int number = 0;
    for (v1::PageObservation& seen : pages_) {
      seen.set_url(absl::StrCat("https://shop.example/", number++));
      seen.set_requested_url(seen.url());
      seen.set_status_code(200);
      seen.mutable_raw_pass();
    }
  }

  GateVerdict Decide() { return DecideGate(rules_, records_).value(); }

  Gap OnlyGap() {
    const GateVerdict verdict = Decide();
    EXPECT_EQ(verdict.outcome, kUndecided);
    EXPECT_EQ(verdict.gaps.size(), 1);
    return verdict.gaps.empty() ? Gap() : verdict.gaps[0];
  }

  GateRules rules_ = {.fail_on = v1::SEVERITY_WARNING};
  CrawlRecords records_;
  std::vector<v1::PageObservation> pages_;
};

TEST_F(GateTest, AFindingThatCountsComesBeforeAnyGap) {
  rules_.min_pages = 11;
  records_.summary.set_notices(1);
  EXPECT_THAT(OnlyGap().cause, HasSubstr("10 HTML pages, and --min-pages is 11"));
  records_.summary.set_errors(1);
  EXPECT_EQ(Decide().outcome, kFailed);
}

TEST_F(GateTest, UrlsThatLeadToOnePageCountAsOne) {
  rules_.min_pages = 10;
  EXPECT_EQ(Decide().outcome, kPassed);
  pages_[3].set_url(pages_[0].url());
  EXPECT_THAT(OnlyGap().urls, ElementsAre("https://shop.example/3"));
}

TEST_F(GateTest, NeedsAnHtmlPage) {
  for (v1::PageObservation& seen : pages_) seen.clear_raw_pass();
  EXPECT_EQ(OnlyGap().cause, "no HTML page was audited");
}

TEST_F(GateTest, BearsRefusalsOfATenthButOfNoSeed) {
  pages_[1].set_status_code(429);
  EXPECT_EQ(Decide().outcome, kPassed);
  pages_[2].set_bot_challenge(true);
  EXPECT_THAT(OnlyGap().urls, ElementsAre("https://shop.example/1", "https://shop.example/2"));
  pages_[2].set_bot_challenge(false);
  pages_[1].set_discovery(v1::DISCOVERY_SEED);
  EXPECT_THAT(OnlyGap().cause, HasSubstr("1 seed answered 429"));
}

TEST_F(GateTest, BearsRobotsTxtClosingHalf) {
  for (int closed = 0; closed < 6; ++closed) {
    EXPECT_EQ(Decide().outcome, kPassed);
    pages_[closed].set_status_code(0);
    pages_[closed].set_fetch_error_kind(v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS);
  }
  EXPECT_THAT(OnlyGap().cause, HasSubstr("robots.txt closed 6 of 10 URLs"));
}

TEST_F(GateTest, ARenderThatTheSiteBrokeIsNoGap) {
  pages_[4].set_render_status(v1::RENDER_STATUS_FAILED);
  pages_[4].mutable_render_facts()->set_failure(v1::RENDER_FAILURE_RESOURCE_UNAVAILABLE);
  EXPECT_EQ(Decide().outcome, kPassed);
  for (const auto failure : {v1::RENDER_FAILURE_RATE_LIMITED, v1::RENDER_FAILURE_OWN_LIMITS,
                             v1::RENDER_FAILURE_BOT_CHALLENGE}) {
    pages_[4].mutable_render_facts()->set_failure(failure);
    EXPECT_THAT(OnlyGap().urls, ElementsAre("https://shop.example/4"));
  }
}

TEST_F(GateTest, ACrawlThatShrankPassesOnlyIfThatIsAccepted) {
  records_.crawl.mutable_shrinkage()->set_pages(10);
  records_.crawl.mutable_shrinkage()->set_earlier_pages(21);
  EXPECT_THAT(OnlyGap().cause, HasSubstr("under half of the 21"));
  rules_.accept_mass_changes = true;
  EXPECT_EQ(Decide().outcome, kPassed);
}

TEST_F(GateTest, AMaintenancePageOnEveryUrlDoesNotPass) {
  records_.crawl.mutable_counts()->set_held_changes(10);
  EXPECT_THAT(OnlyGap().cause, HasSubstr("10 pages looks like an outage"));
  rules_.accept_mass_changes = true;
  EXPECT_EQ(Decide().outcome, kPassed);
}

}  // namespace
}  // namespace parallax::exports
