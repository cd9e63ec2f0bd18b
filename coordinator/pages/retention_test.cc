#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "coordinator/api/project_removal.h"
#include "coordinator/testing/test_shard.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr const char* kHome = "https://shop.test/";
constexpr const char* kSteady = "https://shop.test/steady";

// Crawls once a day a site whose home page always changes and whose other page never does.
std::vector<std::string> CrawlDaily(TestShard& shard, int days) {
  std::vector<std::string> crawls;
  shard.web[kSteady];
  for (int day = 0; day < days; ++day) {
    shard.web[kHome] = {.links = {kSteady}, .text = absl::StrCat("day ", day)};
    crawls.push_back(shard.CrawlAll({kHome}).crawl_id());
    shard.now += absl::Hours(24);
  }
  return crawls;
}

std::vector<std::string> Bodies(TestShard& shard) { return *shard.bodies->List("p/", "", 1000); }

absl::Status NoPause() { return absl::OkStatus(); }

v1::PruneProjectResponse Prune(TestShard& shard, const v1::PruneProjectRequest& request) {
  return *PruneProject(shard.view, request, shard.now, NoPause);
}

TEST(Prune, KeepsWhatTheRemainingCrawlsAndLivePagesNeed) {
  TestShard shard;
  const std::vector<std::string> crawls = CrawlDaily(shard, 4);
  v1::PruneProjectRequest request;
  request.set_keep(2);
  request.set_dry_run(true);
  const v1::PruneProjectResponse planned = Prune(shard, request);
  EXPECT_THAT(Bodies(shard), SizeIs(5));

  request.set_dry_run(false);
  const v1::PruneProjectResponse done = Prune(shard, request);
  EXPECT_EQ(done.SerializeAsString(), planned.SerializeAsString());
  EXPECT_EQ(done.crawls(), 2);
  EXPECT_EQ(done.versions(), 2);
  EXPECT_THAT(Bodies(shard), SizeIs(3));
  EXPECT_TRUE(absl::IsNotFound(shard.view.Crawl(crawls[1]).status()));
  EXPECT_TRUE(shard.view.Crawl(crawls[2]).ok());
  const v1::Page steady = shard.view.Page("", kSteady)->page();
  const auto content = FindBodies(shard, "p", steady.page_id(), "");
  ASSERT_TRUE(content.ok());
  EXPECT_TRUE(
      shard.bodies->Get(runtime::BodyKey("p", steady.site_id(), content->content_hash())).ok());
}

TEST(Prune, ByAgeAlwaysLeavesTheLatestCrawl) {
  TestShard shard;
  CrawlDaily(shard, 4);
  v1::PruneProjectRequest request;
  *request.mutable_older_than() = base::ToProto(absl::Hours(84));
  EXPECT_EQ(Prune(shard, request).crawls(), 1);
  *request.mutable_older_than() = base::ToProto(absl::Seconds(1));
  EXPECT_EQ(Prune(shard, request).crawls(), 2);
}

TEST(Prune, LeavesASiteAloneWhileItIsCrawled) {
  TestShard shard;
  CrawlDaily(shard, 2);
  ASSERT_TRUE(shard.Submit({kHome}).ok());
  ASSERT_TRUE(shard.ChangeState(v1::CRAWL_STATE_PAUSED).ok());
  v1::PruneProjectRequest request;
  request.set_keep(1);
  EXPECT_EQ(Prune(shard, request).busy_sites(), 1);
  EXPECT_THAT(Bodies(shard), SizeIs(3));
}

TEST(Prune, HappensAfterEachCrawlOnAServer) {
  TestShard shard({.keep_crawls = 2});
  const std::vector<std::string> crawls = CrawlDaily(shard, 5);
  EXPECT_THAT(Bodies(shard), SizeIs(3));
  EXPECT_TRUE(absl::IsNotFound(shard.view.Crawl(crawls[2]).status()));
}

TEST(Prune, KeepsTheLastWholeCrawlWithOnlyItsOwnVersions) {
  TestShard shard({.keep_crawls = 1});
  const std::string whole = CrawlDaily(shard, 2).back();
  v1::CrawlOptions limited;
  limited.set_max_pages(1);
  for (int day = 0; day < 3; ++day) {
    shard.web[kHome].text = absl::StrCat("limited ", day);
    shard.CrawlAll({kHome}, limited);
  }
  v1::PruneProjectRequest request;
  request.set_keep(1);
  EXPECT_EQ(Prune(shard, request).crawls(), 0);
  EXPECT_THAT(*shard.view.Records(), SizeIs(2));
  EXPECT_TRUE(shard.view.Crawl(whole).ok());
  EXPECT_THAT(Bodies(shard), SizeIs(3));

  CrawlDaily(shard, 1);
  EXPECT_THAT(*shard.view.Records(), SizeIs(1));
}

TEST(Delete, LeavesNothingEvenOfUnfinishedCrawlsAndAfterKills) {
  TestShard shard;
  CrawlDaily(shard, 2);
  shard.web[kSteady].status = 503;
  ASSERT_TRUE(shard.Submit({kHome}, {}, v1::IF_UNFINISHED_UNSPECIFIED).ok());
  ASSERT_TRUE(shard.Submit({kHome}, {}, v1::IF_UNFINISHED_UNSPECIFIED, "waiting").ok());
  int pauses = 0;
  const auto deleted = DeleteProject(shard.view, shard.now, [&] {
    ++pauses;
    if (pauses < 10 && pauses % 3 == 0) shard.Restart();
    return absl::OkStatus();
  });
  ASSERT_EQ(deleted.status(), absl::OkStatus());
  EXPECT_EQ(deleted->sites(), 1);
  shard.Run();
  EXPECT_THAT(shard.store.entries(), IsEmpty());
  EXPECT_THAT(Bodies(shard), IsEmpty());
}

}  // namespace

}  // namespace parallax::coordinator
