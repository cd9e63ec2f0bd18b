#include "coordinator/after_loss.h"

#include "absl/time/time.h"
#include "coordinator/keys.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "runtime/testing/memory_store.h"

namespace parallax::coordinator {
namespace {

TEST(AfterLoss, APageGetsItsVersionBackAndAnUnfinishedCrawlFails) {
  runtime::MemoryStore store;
  runtime::Step step(store, absl::UnixEpoch());
  internal::PageRecord page;
  page.mutable_page()->set_current_version_id("a-000002");
  page.set_text_hash("text");
  step.Write(keys::Page("a"), page);
  internal::CrawlRecord crawl;
  crawl.mutable_crawl()->set_project_id("shop");
  crawl.mutable_crawl()->set_crawl_id("1");
  crawl.mutable_crawl()->set_state(v1::CRAWL_STATE_RUNNING);
  step.Write(keys::Crawl("shop", "1"), crawl);

  EXPECT_THAT(MendRecords(step).failed_crawls, ::testing::ElementsAre("1"));
  v1::PageVersion version;
  ASSERT_TRUE(step.Read(keys::Version("a-000002"), version));
  EXPECT_EQ(version.text_hash(), "text");
  internal::ProjectRecord project;
  ASSERT_TRUE(step.Read(keys::Project("shop"), project));
  EXPECT_EQ(project.latest_crawl_id(), "1");
}

}  // namespace
}  // namespace parallax::coordinator
