#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "base/ids.h"
#include "coordinator/keys.h"
#include "coordinator/testing/test_shard.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using internal::Extracted;
using internal::FetchRequest;
using testing::ElementsAre;
using testing::Pair;
using testing::SizeIs;
using testing::UnorderedElementsAre;

std::string At(const absl::AlphaNum& path) { return absl::StrCat("https://shop.test/", path); }
std::string Day(absl::string_view section, int day) {
  return At(absl::StrCat(section, absl::FormatCivilTime(absl::CivilDay(2030, 1, 1) + day)));
}

int64_t TimesAsked(const TestShard& shard, const std::string& url) {
  return std::ranges::count(shard.requests, url,
                            [](const FetchRequest& request) { return request.lease().url(); });
}

// How each page of one random site was found, when answers are lost and the stage is killed as
// `timing` has it. A lost answer is a page that takes minutes.
std::map<std::string, std::string> PathsFound(const v1::CrawlOptions& options, unsigned timing) {
  TestShard shard;
  std::mt19937 site(7);
  shard.web[At("")].links = {At(0), At(1), At(2)};
  for (int i = 0; i < 120; ++i) {
    for (int link = 0; link < 3; ++link) shard.web[At(i)].links.push_back(At(site() % 120));
  }
  std::mt19937 random(timing);
  shard.interfere = [&](const FetchRequest& request, Extracted&) {
    return timing > 0 && TimesAsked(shard, request.lease().url()) == 1 && random() % 6 == 0 ? 0 : 1;
  };
  EXPECT_TRUE(shard.Submit({At("")}, options).ok());
  shard.Run([&] {
    if (timing % 2 == 1 && random() % 10 == 0) shard.Restart();
    return false;
  });
  EXPECT_EQ(shard.Latest().state(), v1::CRAWL_STATE_FINISHED);
  std::map<std::string, std::string> paths;
  for (const v1::PageObservation& seen : shard.observations) {
    absl::StrAppend(&paths[seen.requested_url()], seen.depth(), " ", seen.referrer_url());
  }
  return paths;
}

TEST(Admission, TimingDecidesNeitherPagesNorDepthsNorReferrers) {
  v1::CrawlOptions limited;
  limited.set_max_pages(40);
  for (const v1::CrawlOptions& options : {v1::CrawlOptions(), limited}) {
    const auto expected = PathsFound(options, 0);
    EXPECT_GE(expected.size(), 40);
    for (unsigned timing = 1; timing <= 4; ++timing)
      EXPECT_EQ(PathsFound(options, timing), expected);
  }
}

TEST(Admission, ASlowPageDoesNotHoldUpTheRequestsOfOthers) {
  TestShard shard;
  shard.web = {{At(""), {.links = {At("slow"), At(0)}}}, {At("slow"), {.links = {At(5)}}}};
  for (int i = 0; i < 9; ++i) shard.web[At(i)].links = {At(i + 1)};
  shard.interfere = [&](const FetchRequest& request, Extracted&) {
    return request.lease().url() == At("slow") && TimesAsked(shard, At("slow")) == 1 ? 0 : 1;
  };
  const absl::Time start = shard.now;
  ASSERT_TRUE(shard.Submit({At("")}).ok());
  shard.Run([&] { return TimesAsked(shard, At(9)) > 0; });
  EXPECT_LT(shard.now - start, absl::Seconds(1));
  shard.Run();
  EXPECT_THAT(shard.Observed(), SizeIs(12));
  EXPECT_EQ(TimesAsked(shard, At(5)), 1);
  EXPECT_EQ(shard.ObservationOf(At(5)).referrer_url(), At("slow"));
  EXPECT_EQ(shard.ObservationOf(At(9)).depth(), 6);
}

TEST(Admission, SpellingsAndSessionIdsOfAUrlAreOnePage) {
  TestShard shard;
  shard.web[At("")].links = {At("%c3%a9"), At("%C3%A9"), At("a;jsessionid=1"), At("a?PHPSESSID=2")};
  shard.web[At("%c3%a9")];
  shard.web[At("a")] = {.status = 302, .location = At("a;jsessionid=3")};
  shard.web[At("a;jsessionid=3")];
  shard.CrawlAll({At("")});
  EXPECT_THAT(shard.Observed(), ElementsAre(At(""), At("%c3%a9"), At("a")));
  EXPECT_THAT(shard.changes, SizeIs(3));
  EXPECT_EQ(shard.view.Page("", At("%C3%A9"))->page().url(), At("%c3%a9"));
}

TEST(Admission, APageStoredUnderAnotherSpellingKeepsItsId) {
  TestShard shard;
  const std::string site = base::SiteId("p", "shop.test");
  internal::PageRecord record;
  record.mutable_page()->set_page_id(base::PageId(site, At("%c3%a9")));
  record.mutable_page()->set_url(At("%c3%a9"));
  runtime::Step step(shard.store, shard.now);
  step.Write(keys::Page(record.page().page_id()), record);
  shard.store.Commit(step);
  shard.CrawlAll({At("%C3%A9")});
  EXPECT_EQ(shard.ObservationOf(At("%C3%A9")).page_id(), record.page().page_id());
}

TEST(Admission, ACalendarEndsForGoodUnlessItsPagesDifferOrLeadElsewhere) {
  TestShard shard;
  shard.web[At("")].links = {Day("empty/", 0), Day("diary/", 0), Day("busy/", 0)};
  for (int i = 0; i < 70; ++i) {
    shard.web[Day("empty/", i)].links = {Day("empty/", i + 1), At("")};
    shard.web[Day("diary/", i)] = {.links = {Day("diary/", i + 1)}, .text = absl::StrCat(i)};
    shard.web[Day("busy/", i)].links = {Day("busy/", i + 1), At(i / 40)};
  }
  EXPECT_THAT(shard.CrawlAll({At("")}).counts().skipped(), ElementsAre(Pair("trap", 1)));
  EXPECT_EQ(TimesAsked(shard, Day("empty/", 49)), 1);
  EXPECT_EQ(TimesAsked(shard, Day("empty/", 50)), 0);
  EXPECT_EQ(TimesAsked(shard, Day("diary/", 70)), 1);
  EXPECT_EQ(TimesAsked(shard, Day("busy/", 70)), 1);
  shard.web[At("")].links.clear();
  shard.CrawlAll({At("")});
  EXPECT_EQ(TimesAsked(shard, Day("empty/", 49)), 1);
  EXPECT_EQ(TimesAsked(shard, Day("empty/", 50)), 0);
}

TEST(Admission, TheUrlsOfASeedThatIsASitemapIndexAreTheSeeds) {
  TestShard shard;
  shard.sitemaps = {{At("index"), {At("pages.xml")}},
                    {At("pages.xml"), {At("a"), At("cart"), "https://blog.test/"}}};
  shard.web = {{At(""), {.links = {At("a")}}}, {At("a"), {}}, {"https://blog.test/", {}}};
  v1::CrawlOptions options;
  options.add_exclude("cart");
  options.add_headers("Cookie: a=b");
  EXPECT_EQ(shard.CrawlAll({At(""), At("index")}, options).counts().usable_seeds(), 3);
  EXPECT_THAT(shard.Observed(), ElementsAre("https://blog.test/", At(""), At("a")));
  EXPECT_EQ(shard.ObservationOf(At("a")).depth(), 0);
  EXPECT_FALSE(shard.view.Page("", At("index")).ok());
  for (const FetchRequest& request : shard.requests) {
    EXPECT_THAT(request.policy().header_hosts(), SizeIs(1));
  }
}

TEST(Admission, SeedsKeepTheirOrderAcrossCompressedChunks) {
  TestShard shard;
  std::vector<std::string> seeds;
  for (int i = 999; i > 749; --i) seeds.push_back(At(i));
  seeds.emplace_back("HTTPS://shop.test/999");
  v1::CrawlOptions options;
  options.set_max_pages(120);
  EXPECT_EQ(shard.CrawlAll(seeds, options).seed_count(), 250);
  EXPECT_THAT(shard.Observed(), testing::UnorderedElementsAreArray(seeds.data(), 120));
}

TEST(Admission, WithHeadersNothingLeadsToASignOut) {
  TestShard shard;
  shard.web = {{At(""), {.links = {At("logoff")}}}, {At("logoff"), {}}};
  shard.CrawlAll({At("")});
  EXPECT_EQ(TimesAsked(shard, At("logoff")), 1);

  shard.web[At("")].links = {At("logout"), At("bye"), At("a")};
  shard.web[At("a")].links = {At("%62ye")};
  shard.sitemaps[At("sitemap.xml")] = {At("sign-out")};
  shard.interfere = [](const FetchRequest& request, Extracted& result) {
    if (request.lease().url() == At("bye")) result.set_sign_out_url(At("signout"));
    return 1;
  };
  v1::CrawlOptions options;
  options.add_headers("Cookie: a=b");
  EXPECT_THAT(shard.CrawlAll({At("")}, options).counts().skipped(),
              UnorderedElementsAre(Pair("sign-out", 5)));
  EXPECT_THAT(shard.Observed(), ElementsAre(At(""), At("a")));
}

}  // namespace
}  // namespace parallax::coordinator
