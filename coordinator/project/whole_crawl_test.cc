#include "coordinator/project/whole_crawl.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "coordinator/testing/test_shard.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

constexpr const char* kHome = "https://shop.test/";

// A home page that links to `count` others.
void AddPages(TestShard& shard, int count) {
  for (int i = 0; i < count; ++i) {
    shard.web[kHome].links.push_back(absl::StrCat(kHome, i));
    shard.web[absl::StrCat(kHome, i)];
  }
}

TEST(WholeCrawl, NeedsEverySeedAndNoLimitOrList) {
  TestShard shard;
  AddPages(shard, 3);
  v1::CrawlOptions options;
  options.set_max_pages(4);
  EXPECT_TRUE(shard.CrawlAll({kHome}, options).whole());
  options.set_max_pages(3);
  EXPECT_EQ(shard.CrawlAll({kHome}, options).why_not_whole(), "it hit --max-pages");
  options.set_list(true);
  EXPECT_EQ(shard.CrawlAll({kHome}, options).why_not_whole(), "it used --list");
  EXPECT_TRUE(shard.CrawlAll({kHome, "https://shop.test/404"}).whole());
  shard.web["https://shop.test/1"].status = 503;
  EXPECT_TRUE(shard.CrawlAll({kHome}).whole());
  EXPECT_FALSE(shard.CrawlAll({kHome, "https://shop.test/1"}).whole());
}

TEST(WholeCrawl, OneThatHeldChangesIsNot) {
  v1::CrawlCounts counts;
  counts.set_held_changes(5);
  EXPECT_EQ(WhyNotWhole(v1::CRAWL_STATE_FINISHED, {}, counts), "it held changes");
}

TEST(WholeCrawl, OneThatShrankIsNotUntilThatIsAccepted) {
  TestShard shard;
  AddPages(shard, 3);
  const std::string whole = shard.CrawlAll({kHome}).crawl_id();
  for (auto& [url, page] : shard.web) {
    if (url != kHome) page = {.status = 301, .location = kHome};
  }
  for (int attempt = 0; attempt < 2; ++attempt) {
    const v1::Crawl crawl = shard.CrawlAll({kHome});
    EXPECT_EQ(crawl.why_not_whole(), "it shrank from 4 pages to 1");
    EXPECT_EQ(crawl.shrinkage().earlier_crawl_id(), whole);
    EXPECT_TRUE(shard.site_events.back().crawl_shrank());
  }
  v1::CrawlOptions other_limits;
  other_limits.add_exclude("/blog");
  EXPECT_TRUE(shard.CrawlAll({kHome}, other_limits).whole());

  v1::CrawlOptions accepting;
  accepting.set_accept_mass_changes(true);
  EXPECT_TRUE(shard.CrawlAll({kHome}, accepting).whole());
  EXPECT_TRUE(shard.CrawlAll({kHome}).whole());
}

TEST(WholeCrawl, OneOfTheFirstReleaseIsJudgedByWhatItCounted) {
  internal::CrawlRecord stored;
  v1::Crawl& crawl = *stored.mutable_crawl();
  crawl.set_crawl_id("1");
  crawl.set_state(v1::CRAWL_STATE_FINISHED);
  crawl.mutable_ended_at();
  crawl.mutable_counts()->set_done(10);
  internal::CrawlRecord with_failed_seed = stored;
  with_failed_seed.set_seed_error("timeout");
  FillWholeness(with_failed_seed);
  EXPECT_FALSE(with_failed_seed.crawl().whole());
  FillWholeness(stored);
  EXPECT_TRUE(crawl.whole());

  internal::CrawlRecord next;
  next.set_counts_pages_and_seeds(true);
  next.mutable_crawl()->set_crawl_id("2");
  v1::CrawlCounts& counts = *next.mutable_crawl()->mutable_counts();
  counts.set_done(10);
  counts.set_html_pages(2);
  EXPECT_FALSE(ShrinkageOf(next, {stored}).has_value());
  counts.set_errors(6);
  EXPECT_TRUE(ShrinkageOf(next, {stored}).has_value());
}

}  // namespace
}  // namespace parallax::coordinator
