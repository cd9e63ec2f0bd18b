#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "coordinator/testing/test_shard.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "runtime/facts/facts_version.h"
#include "runtime/rpc/secret.h"

namespace parallax::coordinator {
namespace {

using internal::Extracted;
using internal::FetchRequest;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;
using testing::StartsWith;
using testing::UnorderedElementsAre;

std::string At(const absl::AlphaNum& path) { return absl::StrCat("https://shop.test/", path); }
std::string Home() { return At(""); }

// A home page that links to pages "0", "1" and so on.
void AddStar(TestShard& shard, int pages) {
  for (int i = 0; i < pages; ++i) {
    shard.web[Home()].links.push_back(At(i));
    shard.web[At(i)];
  }
}

int64_t TimesAsked(const TestShard& shard, const std::string& url) {
  return std::ranges::count_if(shard.requests, [&](const FetchRequest& request) {
    return request.lease().url() == url && request.lease().kind() != internal::TASK_KIND_ORIGIN;
  });
}

TEST(Crawl, FollowsLinksInScopeOnceAndEnds) {
  TestShard shard;
  shard.web = {{Home(), {.links = {At("a"), "http://www.shop.test/b", "https://other.test/"}}},
               {At("a"), {.links = {Home(), At("a"), At("gone")}}},
               {"http://www.shop.test/b", {}}};
  const v1::Crawl crawl = shard.CrawlAll({Home()});
  EXPECT_THAT(shard.Observed(), ElementsAre("http://www.shop.test/b", Home(), At("a"), At("gone")));
  EXPECT_EQ(shard.ObservationOf(At("gone")).depth(), 2);
  EXPECT_EQ(shard.ObservationOf(At("gone")).referrer_url(), At("a"));
  EXPECT_EQ(shard.ObservationOf(Home()).internal_links_size(), 2);
  EXPECT_EQ(shard.ObservationOf(Home()).external_links_size(), 1);
  EXPECT_EQ(crawl.counts().done(), 4);
  EXPECT_EQ(crawl.counts().errors(), 1);
  EXPECT_THAT(shard.states, ElementsAre(v1::CRAWL_STATE_QUEUED, v1::CRAWL_STATE_RUNNING,
                                        v1::CRAWL_STATE_FINISHED));
  EXPECT_THAT(shard.store.Scan({.prefix = "x"}), IsEmpty());
  EXPECT_THAT(shard.store.Scan({.prefix = "l"}), IsEmpty());
}

TEST(Crawl, EveryUrlIsObservedOnceDespiteKillsRepeatsLossesAndDeferrals) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    TestShard shard;
    std::set<std::string> expected = {Home()};
    shard.web[Home()].links = {At(0)};
    for (unsigned i = 0; i < 80; ++i) {
      expected.insert(At(i));
      shard.web[At(i)].links = {At(random() % 80), At((2 * i + 1) % 80), At((2 * i + 2) % 80)};
    }
    shard.interfere = [&](const FetchRequest&, Extracted& result) {
      if (random() % 8 == 0) result.clear_result();
      return random() % 20 == 0 ? 0 : 1 + static_cast<int>(random() % 2);
    };
    ASSERT_TRUE(shard.Submit({Home()}).ok());
    shard.Run([&] {
      if (random() % 6 == 0) shard.Restart();
      return false;
    });
    EXPECT_THAT(shard.Observed(), testing::ElementsAreArray(expected));
    EXPECT_EQ(shard.Latest().state(), v1::CRAWL_STATE_FINISHED);
    EXPECT_EQ(shard.Latest().counts().done(), expected.size());
  }
}

TEST(Crawl, RetriesPassingFailuresWithBackoff) {
  TestShard shard;
  shard.web = {{Home(), {.links = {At("down"), At("gone")}}}, {At("down"), {.status = 503}}};
  const absl::Time start = shard.now;
  ASSERT_TRUE(shard.Submit({Home()}).ok());
  shard.Run([&] { return shard.observations.size() == 3; });
  EXPECT_EQ(TimesAsked(shard, At("down")), 3);
  EXPECT_EQ(TimesAsked(shard, At("gone")), 1);
  EXPECT_GE(shard.now - start, absl::Seconds(2));
}

TEST(Crawl, ThreeLostLeasesEndInAnInternalError) {
  TestShard shard;
  AddStar(shard, 1);
  shard.interfere = [](const FetchRequest& request, Extracted&) {
    return request.lease().url() == At(0) ? 0 : 1;
  };
  EXPECT_EQ(shard.CrawlAll({Home()}).state(), v1::CRAWL_STATE_FINISHED);
  EXPECT_EQ(TimesAsked(shard, At(0)), 3);
  EXPECT_THAT(shard.ObservationOf(At(0)).fetch_error(), StartsWith("internal"));
}

TEST(Crawl, SitemapUrlsAndKnownPagesComeLastWithoutDepth) {
  TestShard shard;
  shard.web = {{Home(), {.links = {At("a"), At("lost")}}}, {At("a"), {}}, {At("lost"), {}}};
  shard.CrawlAll({Home()});
  shard.web[Home()].links = {At("a")};
  shard.sitemaps = {{At("sitemap.xml"), {At("more.xml"), At("sitemap.xml")}},
                    {At("more.xml"), {At("a"), At("orphan"), "https://other.test/"}}};
  shard.CrawlAll({Home()});
  EXPECT_THAT(shard.Observed(), ElementsAre(Home(), At("a"), At("lost"), At("orphan")));
  EXPECT_EQ(shard.ObservationOf(At("a")).discovery(), v1::DISCOVERY_LINK);
  EXPECT_EQ(shard.ObservationOf(At("orphan")).discovery(), v1::DISCOVERY_SITEMAP);
  EXPECT_EQ(shard.ObservationOf(At("lost")).discovery(), v1::DISCOVERY_KNOWN_PAGE);
  EXPECT_FALSE(shard.ObservationOf(At("orphan")).has_depth());
  EXPECT_EQ(TimesAsked(shard, At("sitemap.xml")), 1);
}

TEST(Crawl, SkippedUrlsAreCountedOnceByReason) {
  TestShard shard;
  shard.web = {{Home(),
                {.links = {At("a"), At("cart"), At("q?1"), At("q?2"), At("x/x/x/x/x/x")},
                 .nofollow_links = {At("login"), At("later")}}},
               {At("a"), {.links = {At("cart"), At("later")}}},
               {At("later"), {.links = {At("deep")}}}};
  v1::CrawlOptions options;
  options.add_exclude("cart");
  options.set_max_depth(2);
  options.set_max_query_variants(1);
  EXPECT_THAT(shard.CrawlAll({Home()}, options).counts().skipped(),
              UnorderedElementsAre(Pair("excluded", 1), Pair("nofollow", 1), Pair("max-depth", 1),
                                   Pair("query-variants", 1), Pair("trap", 1)));
  EXPECT_THAT(shard.Observed(), ElementsAre(Home(), At("a"), At("later"), At("q?1")));
  EXPECT_TRUE(shard.site_events.back().ended().hit_limit());
}

TEST(Crawl, RedirectedContentBelongsToTheFinalPage) {
  TestShard shard;
  shard.web = {{Home(), {.links = {At("old")}}},
               {At("old"), {.status = 301, .location = At("new")}},
               {At("new"), {}}};
  shard.CrawlAll({Home()});
  EXPECT_EQ(shard.view.Page("", At("old"))->page().redirects_to(), At("new"));
  EXPECT_EQ(shard.view.Page("", At("old"))->page().version_count(), 0);
  EXPECT_EQ(shard.view.Page("", At("new"))->page().version_count(), 1);
  shard.CrawlAll({Home()});
  EXPECT_THAT(shard.Observed(), ElementsAre(Home(), At("old")));
  EXPECT_THAT(shard.changes, IsEmpty());
}

TEST(Crawl, AsksForABaselineOnlyWhereAnotherFactsVersionReadThePage) {
  TestShard shard;
  shard.web = {{Home(), {.links = {At("old")}}},
               {At("old"), {.status = 301, .location = At("new")}},
               {At("new"), {}}};
  const auto crawl_with = [&](uint32_t facts_version) {
    std::vector<std::string> baselines;
    shard.interfere = [&](const FetchRequest& request, Extracted& result) {
      for (const auto& baseline : request.baselines()) baselines.push_back(baseline.url());
      if (!result.has_page()) return 1;
      v1::PageObservation& seen = *result.mutable_page()->mutable_observation();
      seen.set_facts_version(facts_version);
      seen.mutable_raw_pass()->set_fingerprint(absl::StrCat(facts_version));
      return 1;
    };
    shard.CrawlAll({Home()});
    shard.interfere = nullptr;
    return baselines;
  };
  crawl_with(runtime::kCurrentFacts + 1);
  EXPECT_THAT(crawl_with(runtime::kCurrentFacts), ElementsAre(Home(), At("new")));
  EXPECT_THAT(shard.changes, IsEmpty());
  EXPECT_THAT(crawl_with(runtime::kCurrentFacts), IsEmpty());
}

TEST(Crawl, APageThatARedirectJustBroughtIsStillDownloaded) {
  TestShard shard;
  shard.web = {{At("docs"), {.status = 301, .location = At("docs/")}},
               {At("docs/"), {.links = {At("docs/")}}}};
  v1::CrawlOptions options;
  *options.mutable_max_age() = base::ToProto(absl::Hours(24));
  shard.CrawlAll({At("docs")}, options);
  EXPECT_EQ(shard.ObservationOf(At("docs/")).retrieval(), v1::RETRIEVAL_FETCHED);
}

TEST(Crawl, ASitemapDateMakesEvenAFreshSeedDue) {
  TestShard shard;
  shard.web[Home()];
  shard.sitemaps[At("sitemap.xml")] = {Home()};
  v1::CrawlOptions options;
  *options.mutable_max_age() = base::ToProto(absl::Hours(24));
  shard.CrawlAll({Home()}, options);
  EXPECT_EQ(shard.CrawlAll({Home()}, options).state(), v1::CRAWL_STATE_FINISHED);
  EXPECT_EQ(shard.ObservationOf(Home()).retrieval(), v1::RETRIEVAL_REUSED);
  shard.lastmod = shard.now;
  shard.CrawlAll({Home()}, options);
  EXPECT_EQ(shard.ObservationOf(Home()).retrieval(), v1::RETRIEVAL_FETCHED);
}

TEST(Crawl, AsksNothingMoreOfASiteWhoseRobotsTxtIsUnreachable) {
  TestShard shard;
  shard.interfere = [](const FetchRequest&, Extracted& result) {
    v1::PageObservation& seen = *result.mutable_page()->mutable_observation();
    seen.set_status_code(0);
    seen.set_fetch_error("robots-unreachable");
    result.mutable_page()->mutable_unreachable_robots_txt()->set_status_code(503);
    return 1;
  };
  EXPECT_EQ(shard.CrawlAll({Home()}).state(), v1::CRAWL_STATE_FAILED);
  EXPECT_THAT(shard.requests, SizeIs(3));
  EXPECT_EQ(shard.site_events.at(1).origin_files().robots_txt().status_code(), 503);
}

TEST(Crawl, ProbesAnImageOnlyIfTheFiltersAllowIt) {
  TestShard shard;
  AddStar(shard, 1);
  shard.interfere = [](const FetchRequest& request, Extracted& result) {
    if (!result.has_page()) return 1;
    v1::Pass& pass = *result.mutable_page()->mutable_observation()->mutable_raw_pass();
    pass.set_og_image(request.lease().url() + ".png");
    pass.set_written_og_image(pass.og_image());
    return 1;
  };
  v1::CrawlOptions options;
  options.add_exclude("0.png");
  shard.CrawlAll({Home()}, options);
  EXPECT_EQ(TimesAsked(shard, At(".png")), 1);
  EXPECT_EQ(TimesAsked(shard, At("0.png")), 0);
}

TEST(Crawl, LeavesResourcesAloneOnceTheSiteKeepsRefusingThem) {
  constexpr int kImages = 2000;
  for (const int status : {200, 429}) {
    TestShard shard;
    AddStar(shard, 1);
    shard.interfere = [status](const FetchRequest&, Extracted& result) {
      if (result.has_probe()) result.mutable_probe()->set_status_code(status);
      if (!result.has_page()) return 1;
      v1::Pass& pass = *result.mutable_page()->mutable_observation()->mutable_raw_pass();
      for (int i = 0; i < kImages; ++i) {
        v1::NamedResource& image = *pass.add_resources();
        image.set_url(At(absl::StrCat(i, ".png")));
        image.set_kind(v1::RESOURCE_KIND_IMAGE);
      }
      return 1;
    };
    EXPECT_EQ(shard.CrawlAll({Home()}).state(), v1::CRAWL_STATE_FINISHED);
    const auto asked = std::ranges::count_if(
        shard.requests, [](const FetchRequest& request) { return request.lease().has_probe(); });
    EXPECT_TRUE(status == 200 ? asked == kImages : asked < kImages / 2) << asked;
  }
}

TEST(Crawl, FailsWithTheCauseWhenNoSeedIsUsable) {
  TestShard shard;
  shard.web = {{Home(), {.status = 302, .location = "https://login.test/"}},
               {"https://login.test/", {.links = {"https://login.test/help"}}}};
  const v1::Crawl crawl = shard.CrawlAll({Home()});
  EXPECT_EQ(crawl.state(), v1::CRAWL_STATE_FAILED);
  EXPECT_THAT(crawl.reason(), HasSubstr("redirects out of scope, to https://login.test/"));
  EXPECT_THAT(shard.Observed(), ElementsAre(Home()));
}

TEST(Crawl, ProbesEachExternalLinkOnceAndOnlyWhenAsked) {
  TestShard shard;
  const std::string external = "https://other.test/x";
  shard.web = {{Home(), {.links = {At("a"), external}}}, {At("a"), {.links = {external}}}};
  shard.CrawlAll({Home()});
  EXPECT_EQ(TimesAsked(shard, external), 0);
  v1::CrawlOptions options;
  options.set_check_external(true);
  shard.CrawlAll({Home()}, options);
  EXPECT_EQ(TimesAsked(shard, external), 1);
  EXPECT_THAT(shard.observations, SizeIs(2));
}

TEST(Crawl, RunsMoreSitesThanFitAtOnce) {
  TestShard shard;
  std::vector<std::string> seeds;
  for (int i = 0; i < 300; ++i)
    shard.web[seeds.emplace_back(absl::StrCat("http://s", i, ".test/"))];
  const v1::Crawl crawl = shard.CrawlAll(seeds);
  EXPECT_EQ(crawl.ended_site_count(), 300);
  EXPECT_EQ(crawl.counts().done(), 300);
}

TEST(Pacing, TwentyRefusalsPauseAHostUntilResumed) {
  TestShard shard;
  AddStar(shard, 60);
  bool refusing = true;
  shard.interfere = [&](const FetchRequest& request, Extracted& result) {
    if (refusing && result.has_page() && !request.lease().is_seed()) {
      result.mutable_page()->mutable_observation()->set_status_code(429);
    }
    return 1;
  };
  ASSERT_TRUE(shard.Submit({Home()}).ok());
  shard.Run([&] { return shard.Latest().sites(0).wait() == v1::WAIT_HOST_PAUSED; });
  EXPECT_THAT(shard.Latest().sites(0).waiting_on(), HasSubstr("shop.test is paused"));
  EXPECT_LT(shard.requests.size(), 40);

  refusing = false;
  const absl::Time resumed_at = shard.now;
  ASSERT_TRUE(shard.ChangeState(v1::CRAWL_STATE_RUNNING).ok());
  shard.Run([&] { return shard.observations.size() == 61; });
  EXPECT_LT(shard.now - resumed_at, absl::Minutes(1));
}

TEST(Pacing, RefusalsAtTheEndOfRedirectsDoNotPauseTheSite) {
  TestShard shard;
  AddStar(shard, 60);
  for (int i = 0; i < 60; ++i) shard.web[At(i)] = {.status = 302, .location = "https://ads.test/"};
  shard.web["https://ads.test/"].status = 429;
  const absl::Time start = shard.now;
  ASSERT_TRUE(shard.Submit({Home()}).ok());
  shard.Run([&] { return shard.observations.size() == 61; });
  EXPECT_LT(shard.now - start, absl::Minutes(1));
}

TEST(Pacing, AHostThatMustWaitDoesNotHoldUpAnother) {
  TestShard shard;
  shard.web[Home()].links = {"https://slow.shop.test/", At("a")};
  shard.web[At("a")].links = {At("b")};
  const absl::Time until = shard.now + absl::Minutes(30);
  shard.interfere = [&](const FetchRequest& request, Extracted& result) {
    if (request.lease().url() == "https://slow.shop.test/" && shard.now < until) {
      result.clear_result();
      result.mutable_pacing()->set_deferred(true);
      *result.mutable_pacing()->mutable_not_before() = base::ToProto(until);
    }
    return 1;
  };
  v1::CrawlOptions options;
  options.set_scope(v1::SCOPE_DOMAIN);
  ASSERT_TRUE(shard.Submit({Home()}, options).ok());
  shard.Run([&] { return TimesAsked(shard, At("b")) > 0; });
  EXPECT_LT(shard.now, until);
  shard.Restart();
  shard.Run();
  EXPECT_THAT(shard.observations, SizeIs(4));
  EXPECT_EQ(TimesAsked(shard, "https://slow.shop.test/"), 2);
}

TEST(Storage, AFailingBodyStoreHoldsThePageAndSaysWhy) {
  TestShard shard;
  shard.web[Home()];
  shard.interfere = [](const FetchRequest&, Extracted& result) {
    result.set_storage_error("disk full");
    return 1;
  };
  ASSERT_TRUE(shard.Submit({Home()}).ok());
  shard.Run([&] { return shard.requests.size() == 10; });
  EXPECT_THAT(shard.Latest().sites(0).waiting_on(), HasSubstr("disk full"));
  shard.interfere = nullptr;
  shard.Run();
  EXPECT_EQ(shard.ObservationOf(Home()).status_code(), 200);
}

TEST(Storage, ALostBodyIsFetchedAgainUnconditionally) {
  TestShard shard;
  shard.web[Home()];
  shard.CrawlAll({Home()});
  shard.interfere = [](const FetchRequest& request, Extracted& result) {
    if (request.has_stored()) result.set_stored_body_lost(true);
    return 1;
  };
  v1::CrawlOptions options;
  *options.mutable_max_age() = base::ToProto(absl::Hours(24));
  shard.CrawlAll({Home()}, options);
  EXPECT_THAT(shard.requests, Contains(testing::Property(&FetchRequest::reuse, true)));
  EXPECT_EQ(shard.ObservationOf(Home()).retrieval(), v1::RETRIEVAL_FETCHED);
}

TEST(CrawlControl, ARepeatedRequestGetsTheSameCrawl) {
  TestShard shard;
  const auto submit = [&](const std::string& id) {
    return *shard.Submit({Home()}, {}, v1::IF_UNFINISHED_UNSPECIFIED, id);
  };
  const std::string first = submit("one");
  EXPECT_EQ(submit("one"), first);
  EXPECT_GT(submit("two"), first);
}

TEST(CrawlControl, ARepeatedResumeStartsNoSecondCrawl) {
  TestShard shard;
  const std::string id = *shard.Submit({Home()});
  EXPECT_EQ(*shard.Submit({Home()}, {}, v1::IF_UNFINISHED_RESUME, "again"), id);
  shard.Run();
  EXPECT_EQ(*shard.Submit({Home()}, {}, v1::IF_UNFINISHED_RESUME, "again"), id);
}

TEST(CrawlControl, CrawlsOfOneSiteTakeTurns) {
  TestShard shard;
  AddStar(shard, 20);
  const std::string first = *shard.Submit({Home()}, {}, v1::IF_UNFINISHED_UNSPECIFIED);
  ASSERT_TRUE(shard.Submit({Home()}, {}, v1::IF_UNFINISHED_UNSPECIFIED).ok());
  shard.Run([&] { return shard.observations.size() > 5; });
  EXPECT_EQ(shard.Latest().sites(0).wait(), v1::WAIT_TURN);
  shard.Run();
  ASSERT_THAT(shard.observations, SizeIs(42));
  EXPECT_EQ(shard.observations[20].crawl_id(), first);
  EXPECT_NE(shard.observations[21].crawl_id(), first);
}

TEST(CrawlControl, ResumeTakesNewLimitsAndExcludesButNoNewScope) {
  TestShard shard;
  AddStar(shard, 100);
  v1::CrawlOptions options;
  options.set_max_pages(80);
  const std::string id = *shard.Submit({Home()}, options);
  shard.Run([&] { return !shard.observations.empty(); });
  ASSERT_TRUE(shard.ChangeState(v1::CRAWL_STATE_PAUSED).ok());
  shard.Run();
  EXPECT_LT(shard.observations.size(), 40);

  v1::CrawlOptions other = options;
  other.set_scope(v1::SCOPE_DOMAIN);
  EXPECT_THAT(std::string(shard.Submit({At("a")}, other).status().message()),
              HasSubstr("differs in scope, seeds"));
  options.clear_max_pages();
  options.add_exclude("/7.$");
  EXPECT_EQ(*shard.Submit({Home()}, options), id);
  shard.Run();
  EXPECT_THAT(shard.observations, SizeIs(91));
  EXPECT_THAT(shard.Latest().counts().skipped(), ElementsAre(Pair("excluded", 10)));
}

TEST(CrawlControl, ResumeWithASmallerBudgetKeepsTheFirstPages) {
  TestShard shard;
  AddStar(shard, 100);
  ASSERT_TRUE(shard.Submit({Home()}).ok());
  shard.Run([&] { return !shard.observations.empty(); });
  v1::CrawlOptions options;
  options.set_max_pages(40);
  ASSERT_TRUE(shard.Submit({Home()}, options).ok());
  shard.Run();
  EXPECT_THAT(shard.Observed(), testing::AllOf(SizeIs(40), Contains(At(38))));
}

TEST(CrawlControl, RestartCancelsTheUnfinishedCrawl) {
  TestShard shard;
  AddStar(shard, 100);
  const std::string first = *shard.Submit({Home()});
  shard.Run([&] { return shard.observations.size() > 3; });
  ASSERT_TRUE(shard.Submit({Home()}, {}, v1::IF_UNFINISHED_RESTART).ok());
  shard.Run();
  EXPECT_EQ(shard.view.Crawl(first)->state(), v1::CRAWL_STATE_CANCELLED);
  EXPECT_EQ(shard.Latest().counts().done(), 101);
  EXPECT_EQ(shard.ChangeState(v1::CRAWL_STATE_PAUSED).code(),
            absl::StatusCode::kFailedPrecondition);
  EXPECT_THAT(shard.store.Scan({.prefix = "x"}), IsEmpty());
}

TEST(CrawlControl, MaxDurationPausesTheCrawl) {
  TestShard shard;
  shard.web[Home()].status = 503;
  v1::CrawlOptions options;
  *options.mutable_max_duration() = base::ToProto(absl::Seconds(1));
  EXPECT_EQ(shard.CrawlAll({Home()}, options).state(), v1::CRAWL_STATE_PAUSED);
  shard.web[Home()].status = 200;
  shard.now += absl::Minutes(1);
  EXPECT_EQ(shard.CrawlAll({Home()}, options).state(), v1::CRAWL_STATE_FINISHED);
}

TEST(CrawlControl, ACommandRunsOnlyItsOwnCrawl) {
  TestShard shard({.start_paused = true});
  AddStar(shard, 100);
  ASSERT_TRUE(shard.Submit({Home()}).ok());
  shard.Run([&] { return shard.observations.size() > 3; });
  shard.Restart();
  shard.requests.clear();
  shard.Run();
  EXPECT_THAT(shard.requests, IsEmpty());
  EXPECT_EQ(shard.Latest().reason(), "interrupted");
}

TEST(Headers, AreSealedWhileTheCrawlRunsAndErasedAfterwards) {
  TestShard shard;
  shard.web[Home()];
  v1::CrawlOptions options;
  options.add_headers("X-Key: open-sesame");
  ASSERT_TRUE(shard.Submit({Home()}, options).ok());
  shard.Run([&] { return !shard.requests.empty(); });
  const internal::Policy policy = shard.requests[0].policy();
  EXPECT_EQ(*runtime::Secret("s").Open(policy.sealed_headers()), "X-Key: open-sesame");
  EXPECT_TRUE(policy.header_hosts(0).https_only());
  const auto holding = [](const std::string& text) {
    return Contains(Pair(testing::_, HasSubstr(text)));
  };
  EXPECT_THAT(shard.store.entries(), Not(holding("open-sesame")));
  EXPECT_THAT(shard.store.entries(), holding(policy.sealed_headers()));
  shard.Run();
  EXPECT_THAT(shard.store.entries(), Not(holding(policy.sealed_headers())));
}

TEST(Headers, PasswordsInSeedsAndMappingsAreSealedLikeThem) {
  TestShard shard;
  shard.web[Home()];
  v1::CrawlOptions options;
  v1::OriginMapping& mapping = *options.add_map_origins();
  mapping.set_production("https://api.example");
  mapping.set_preview("https://a:open-sesame@preview.example");
  const std::string seed = Home().insert(sizeof "https://" - 1, "a:open-sesame@");
  ASSERT_TRUE(shard.Submit({seed}, options).ok());
  shard.Run([&] { return !shard.requests.empty(); });
  EXPECT_THAT(shard.store.entries(), Not(Contains(Pair(testing::_, HasSubstr("open-sesame")))));
  EXPECT_THAT(shard.requests[0].DebugString(), Not(HasSubstr("open-sesame")));
  EXPECT_THAT(*runtime::Secret("s").Open(shard.requests[0].policy().sealed_headers()),
              HasSubstr("@https://preview.example Basic YTpvcGVuLXNlc2FtZQ=="));
}

TEST(Options, WrongOnesAreNamed) {
  TestShard shard;
  const auto error = [&](auto change) {
    v1::CrawlOptions options;
    change(options);
    return std::string(shard.Submit({Home()}, options).status().message());
  };
  EXPECT_THAT(error([](auto& o) { o.add_include("("); }), HasSubstr("include \"(\""));
  EXPECT_THAT(error([](auto& o) { o.set_concurrency(0); }), HasSubstr("concurrency"));
  EXPECT_EQ(error([](auto& o) { o.add_headers("A: secret\r\nB: c"); }),
            "header 1 is not one line of \"Name: value\"");
}

TEST(Options, WhatWouldNotFitInARecordIsRefused) {
  TestShard shard;
  v1::CrawlOptions options;
  options.set_scope(v1::SCOPE_PREFIX);
  std::vector<std::string> seeds(300);
  for (size_t i = 0; i < seeds.size(); ++i)
    seeds[i] = At(absl::StrCat(i, std::string(4000, 'd'), "/"));
  EXPECT_THAT(std::string(shard.Submit(seeds, options).status().message()), HasSubstr("1 MiB"));
  options.set_user_agent(std::string(size_t{2} << 20, 'a'));
  EXPECT_THAT(std::string(shard.Submit({Home()}, options).status().message()), HasSubstr("1 MiB"));
}

TEST(ProjectView, ShowsNothingOfAnotherProject) {
  TestShard shard;
  shard.web[Home()];
  const v1::Crawl crawl = shard.CrawlAll({Home()});
  const v1::Page page = shard.view.Page("", Home())->page();
  const ProjectView stranger(shard, "q");
  EXPECT_TRUE(absl::IsNotFound(stranger.Crawl(crawl.crawl_id()).status()));
  EXPECT_TRUE(absl::IsNotFound(stranger.Page(page.page_id()).status()));
  EXPECT_TRUE(absl::IsNotFound(stranger.Page(page.site_id(), Home()).status()));
  EXPECT_TRUE(absl::IsNotFound(stranger.Version(page.current_version_id()).status()));
}

}  // namespace

}  // namespace parallax::coordinator
