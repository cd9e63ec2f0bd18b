#include "cli/print/crawl_text.h"

#include <algorithm>
#include <string>

#include "cli/print/progress.h"
#include "cli/print/terminal.h"
#include "client/crawl_state.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;

template <typename Message>
Message Make(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

v1::Crawl Running() {
  return Make<v1::Crawl>(R"(
    crawl_id: "c1" state: CRAWL_STATE_RUNNING seed_count: 2 seeds: "https://a.example/" site_count: 2
    counts { done: 1200 queued: 30 errors: 1 rendered: 300
             skipped { key: "trap" value: 4 } changes { key: "added" value: 7 } }
    sites { name: "a.example" wait: WAIT_PAGES waiting_on: "pages" }
    sites { name: "b.example" wait: WAIT_HOST_PAUSED waiting_on: "b.example sends 429 \033[2J"
            seed_error: "dns \033[2J" })");
}

TEST(SummaryText, SaysWhatWasCoveredFoundAndSkippedAndWhatToRunNext) {
  const auto summary = Make<v1::Summary>(R"(
    complete: true errors: 2
    checks { check_id: "x-y" not_evaluated { key: "the render failed" value: 3 } }
    causes { check_id: "x-y" severity: SEVERITY_ERROR summary: "It is wrong" findings: 2
             example_urls: "https://a.example/p\033" })");
  const std::string text = SummaryText(Running(), summary, {.project = "p", .data_dir = "d"}, {});
  for (const char* part :
       {"https://a.example/ and 1 more seed", "1,200 crawled, 30 queued", "300 (25%)", "7 added",
        "4 URLs in a crawler trap", "b.example: dns", "x-y (3 times): the render failed",
        "2 errors, 0 warnings", "It is wrong", "https://a.example/p",
        "parallax export issues -o issues.csv --data-dir d --project p"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(text, Not(HasSubstr("\033")));
}

TEST(SummaryText, ACauseIsAsSevereAsWhatFollowsFromIt) {
  const auto summary = Make<v1::Summary>(R"(
    complete: true errors: 1 notices: 9
    causes { check_id: "hidden" severity: SEVERITY_NOTICE summary: "It is hidden" findings: 9
             consequences { check_id: "listed" severity: SEVERITY_ERROR findings: 1
                            example_urls: "https://a.example/p" } })");
  const std::string text = SummaryText(Running(), summary, {}, {});
  for (const char* part : {"error    It is hidden", "hidden, 10 findings with those that it causes",
                           "causes listed (1), error at https://a.example/p"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST(SummaryText, SuggestsASampleOnlyWhenRendersMadeTheCrawlSlow) {
  const auto suggests = [](int seconds, int reused) {
    v1::Crawl crawl;
    crawl.mutable_options()->set_render(v1::RENDER_MODE_AUTO);
    crawl.mutable_ended_at()->set_seconds(seconds);
    crawl.mutable_created_at();
    crawl.mutable_counts()->set_done(500);
    crawl.mutable_counts()->set_rendered(500);
    crawl.mutable_counts()->set_renders_reused(reused);
    return SummaryText(crawl, {}, {}, {}).find("--render sample") != std::string::npos;
  };
  EXPECT_TRUE(suggests(60, 0));
  EXPECT_FALSE(suggests(5, 0));
  EXPECT_FALSE(suggests(60, 450));
}

TEST(SummaryText, StaysShortWhenEveryCheckFires) {
  v1::Summary summary;
  summary.set_warnings(900);
  for (int i = 0; i < 90; ++i) {
    v1::CheckResult& check = *summary.add_checks() = Make<v1::CheckResult>(
        "severity: SEVERITY_WARNING findings: 10 example_urls: ['a', 'b', 'c']");
    (*check.mutable_not_evaluated())["reason " + std::to_string(i % 10)] = 1;
    *summary.add_causes() = check;
  }
  const std::string text = SummaryText(Running(), summary, {}, {});
  EXPECT_LE(std::ranges::count(text, '\n'), 55);
  EXPECT_THAT(text, HasSubstr("750 more findings from 75 other checks"));
  EXPECT_THAT(text, HasSubstr("  9 checks: reason 0"));
  EXPECT_THAT(text, HasSubstr("and 54 times for 6 other reasons"));
}

v1::Summary WithChecks(int errors, int notices) {
  v1::Summary summary;
  summary.set_errors(errors);
  summary.set_notices(notices);
  for (int i = 0; i < errors + notices; ++i) {
    v1::CheckResult& check = *summary.add_causes() =
        Make<v1::CheckResult>("findings: 1 example_urls: ['a', 'b']");
    check.set_check_id("check-" + std::to_string(i));
    check.set_severity(i < errors ? v1::SEVERITY_ERROR : v1::SEVERITY_NOTICE);
  }
  return summary;
}

TEST(SummaryText, NamesEveryErrorAndLetsNoNoticesPushOneOffTheScreen) {
  EXPECT_THAT(SummaryText(Running(), WithChecks(20, 60), {}, {}), HasSubstr("check-19"));
  const std::string text = SummaryText(Running(), WithChecks(2, 60), {}, {});
  EXPECT_LE(std::ranges::count(text.substr(text.find("Findings")), '\n'), 24);
  EXPECT_THAT(text, HasSubstr("56 more findings from 56 other checks"));
}

TEST(StatusText, ACrawlThatNoProcessRunsIsPaused) {
  const std::string text = StatusText(client::WithNoProcess(Running()), absl::UnixEpoch(), {});
  EXPECT_THAT(text, HasSubstr("paused: interrupted"));
  EXPECT_THAT(text, HasSubstr("a.example: paused"));
  EXPECT_THAT(text, Not(HasSubstr("\033")));
}

TEST(CrawlState, AnUnfinishedCrawlCoversOnlyWhatIsStored) {
  v1::Crawl crawl = Running();
  v1::Summary summary;
  summary.set_observations(1100);
  EXPECT_THAT(client::PartialCoverage(crawl, summary),
              Optional(HasSubstr("1,100 of the 1,230 URLs")));
  crawl.set_state(v1::CRAWL_STATE_CANCELLED);
  EXPECT_THAT(client::PartialCoverage(crawl, summary), Optional(HasSubstr("only the 1,100 URLs")));
  crawl.set_state(v1::CRAWL_STATE_FINISHED);
  EXPECT_EQ(client::PartialCoverage(client::WithNoProcess(crawl), summary), std::nullopt);
}

TEST(CrawlState, APausedHostIsADeadlockOnlyWhenNoOtherSiteCanGoOn) {
  v1::Crawl crawl = Running();
  EXPECT_EQ(client::BlockingCause(crawl), std::nullopt);
  crawl.mutable_sites(0)->set_state(v1::CRAWL_STATE_FINISHED);
  crawl.set_ended_site_count(1);
  EXPECT_THAT(client::BlockingCause(crawl), Optional(HasSubstr("sends 429")));
}

TEST(CrawlState, FailingStorageIsADeadlock) {
  v1::Crawl crawl = Running();
  crawl.mutable_sites(0)->set_wait(v1::WAIT_STORAGE);
  crawl.mutable_sites(0)->set_waiting_on("disk full");
  EXPECT_THAT(client::BlockingCause(crawl), Optional(std::string("disk full")));
}

TEST(Progress, GivesTheRecentRateAndWhenStalledTheCause) {
  Progress progress;
  v1::Crawl crawl = Running();
  progress.Line(crawl, absl::FromUnixSeconds(0));
  crawl.mutable_counts()->set_done(1300);
  EXPECT_EQ(progress.Line(crawl, absl::FromUnixSeconds(2)),
            "1,300 done, 30 queued, 50 pages/s, 1 error, 0 of 2 sites");
  const std::string stalled = progress.Line(crawl, absl::FromUnixSeconds(20));
  EXPECT_THAT(stalled, HasSubstr("0.0 pages/s"));
  EXPECT_THAT(stalled, HasSubstr("waiting: b.example sends 429"));
  EXPECT_THAT(stalled, Not(HasSubstr("\033")));
}

TEST(Terminal, TextIsCutBetweenCharactersToFit) {
  EXPECT_EQ(FitToWidth("café", 4), "café");
  EXPECT_EQ(FitToWidth("cafés!", 5), "café…");
  EXPECT_EQ(FitToWidth("日本語", 4), "日…");
  EXPECT_EQ(FitToWidth("a", 0), "");
}

}  // namespace
}  // namespace parallax::cli
