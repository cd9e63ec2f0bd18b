#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/test_site.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

constexpr char kNewFacts[] = "facts_version: 2";
constexpr char kFound[] = "found";

// These fail wherever they are called, as a rule does that finds a fact absent.
void FailPage(const AuditedPage& /*page*/, Reporter& report) { report.Fail({}); }
void FailSitePage(const IndexedPage& page, const SiteReporter& report,
                  const SiteAuditContext& /*site*/) {
  report.Fail(page.url, {});
}

// `kFound` for each finding, and "URL: reason" for the rest.
std::vector<std::string> Outcomes(const Verdicts& verdicts) {
  std::vector<std::string> outcomes(verdicts.found.size(), kFound);
  for (const Unevaluated& each : verdicts.not_evaluated) {
    outcomes.push_back(absl::StrCat(each.url.empty() ? "site" : each.url, ": ", each.reason));
  }
  return outcomes;
}

std::vector<std::string> OnPage(Check check, const Observed& page,
                                const v1::CrawlOptions& options = {}) {
  check.page = FailPage;
  const CheckTable table = {check};
  const ConfiguredChecks checks(table, {}, {}, options);
  Verdicts verdicts;
  checks.ReportRuledOut(verdicts);
  checks.Judge(page.observation(), /*as_page=*/true, verdicts);
  return Outcomes(verdicts);
}

std::vector<std::string> OnSite(Check check, TestSite site) {
  check.thresholds = {kMaxUnreadPages, kMaxUnreadShare};
  check.site = OnEachPage<FailSitePage>;
  const CheckTable table = {check};
  return Outcomes(site.Checks(table).Run("/no/such/folder").verdicts);
}

TestSite Home() { return TestSite().Page("/"); }

TEST(Needs, APageRuleIsNotCalledOnOlderFacts) {
  EXPECT_THAT(OnPage({}, Observed()), ElementsAre(kFound));
  EXPECT_THAT(OnPage({.facts_version = 2}, Observed().With(kNewFacts)), ElementsAre(kFound));
  EXPECT_THAT(OnPage({.facts_version = 2}, Observed()),
              ElementsAre(StartsWith("https://shop.example/page: an older version")));
}

TEST(Needs, ASiteRuleIsNotCalledIfAnyPageThatItReadsHasOlderFacts) {
  const auto older = ElementsAre(StartsWith("site: an older version"));
  const TestSite newer = Home().With(kNewFacts);
  EXPECT_THAT(OnSite({.facts_version = 2}, newer), ElementsAre(kFound));
  EXPECT_THAT(OnSite({.facts_version = 2}, TestSite(newer).Page("/resumed")), older);
  EXPECT_THAT(OnSite({.facts_version = 2}, TestSite(newer).After(Home())), ElementsAre(kFound));
  EXPECT_THAT(OnSite({.needs = kEarlierCrawl, .facts_version = 2}, TestSite(newer).After(Home())),
              older);
}

TEST(Needs, AFailedRenderIsAnAttempt) {
  const Observed failed = Observed().NotRendered(v1::RENDER_STATUS_FAILED);
  EXPECT_THAT(OnPage({.needs = kRendered}, failed),
              ElementsAre("https://shop.example/page: the render failed"));
  EXPECT_THAT(OnPage({.needs = kRenderAttempt}, failed), ElementsAre(kFound));
}

TEST(Needs, ARuleOnRendersSkipsAPageThatIsNoindexInBothPasses) {
  EXPECT_THAT(OnPage({.needs = kRendered}, Observed().Both(Robots("noindex"))), ElementsAre());
  EXPECT_THAT(OnPage({.needs = kRendered}, Observed().Raw(Robots("noindex"))), ElementsAre(kFound));
}

TEST(Needs, APageThatWasNotReadPassesNothing) {
  const auto reason = [](const Observed& page) {
    const Verdicts verdicts = VerdictsOn(page);
    const auto row =
        std::ranges::find(verdicts.not_evaluated, "canonical-conflict", &Unevaluated::check_id);
    return row == verdicts.not_evaluated.end() ? "" : row->reason;
  };
  EXPECT_EQ(reason(Observed()), "");
  EXPECT_EQ(reason(Observed().With("status_code: 503")), "the server answered 5xx");
  EXPECT_EQ(
      reason(Observed().With(
          "status_code: 0 fetch_error: 'timeout' fetch_error_kind: FETCH_ERROR_KIND_TIMEOUT")),
      "the server gave no answer");
  EXPECT_EQ(reason(Observed().NotRendered(v1::RENDER_STATUS_FAILED)), "the render failed");
}

TEST(Needs, FailedPagesWithholdTheLinksOnlyAboveATenthOfAll) {
  TestSite site = Home().Status("/a", 500).Status("/b", 500).Status("/c", 500);
  for (int i = 4; i < 29; ++i) site.Page(absl::StrCat("/", i));
  EXPECT_THAT(OnSite({.needs = kAllLinks}, site), ElementsAre(StartsWith("site: too many")));
  EXPECT_THAT(OnSite({.needs = kAllLinks}, site.Page("/last")), testing::Each(kFound));
}

TEST(Needs, RenderingThatIsOffIsRecordedForTheSiteAndNotForItsPages) {
  v1::CrawlOptions options;
  options.set_render(v1::RENDER_MODE_NEVER);
  EXPECT_THAT(
      OnPage({.needs = kRendered}, Observed().NotRendered(v1::RENDER_STATUS_DISABLED), options),
      ElementsAre("site: rendering was off"));
}

TEST(Needs, EachThatASiteLacksGivesItsReason) {
  struct Case {
    Needs needs;
    TestSite site;
    const char* outcome;
  };
  for (const Case& each : std::vector<Case>{
           {kWholeCrawl | kAllLinks | kSitemaps | kRendered, Home(), kFound},
           {kWholeCrawl, Home().Incomplete(), "site: the crawl did not cover the whole site"},
           {kWholeCrawl, Home().Options("exclude: 'a'"), kFound},
           {kAllLinks, Home().Options("exclude: 'a'"), kFound},
           {kAllLinks, Home().Incomplete(), "site: the crawl did not cover the whole site"},
           {kAllLinks, Home().Options("list: true"), "site: a list crawl follows no links"},
           {kAllLinks, Home().Status("/a", 500).Status("/b", 429).Status("/c", 0),
            "site: too many pages failed for the links to be known"},
           {kServerHeaders, Home().Options("from_folder: true"),
            "site: a folder has no server to send headers"},
           {kSitemaps, Home().Options("no_sitemaps: true"), "site: sitemaps were not read"},
           {kExternalLinks, Home(), "site: external links need --check-external"},
           {kEarlierCrawl, Home(), "site: there is no earlier crawl to compare with"},
           {kEarlierCrawl, Home().After(Home()), kFound}}) {
    EXPECT_THAT(OnSite({.needs = each.needs}, each.site), ElementsAre(each.outcome));
  }
}

}  // namespace
}  // namespace parallax::auditor
