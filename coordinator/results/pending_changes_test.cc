#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/ids.h"
#include "coordinator/testing/test_shard.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using testing::IsEmpty;
using testing::SizeIs;
using WebPage = TestShard::WebPage;

constexpr const char* kHome = "https://shop.example/";

std::string At(int number) { return absl::StrCat(kHome, "p", number); }

WebPage RedirectTo(const std::string& url, int status) {
  return {.status = status, .location = url};
}

// A home page and the pages that it links to, all crawled once.
class Outage : public testing::Test {
 protected:
  void SetUp() override { Build(8); }

  void Build(int pages) {
    shard_.web[kHome] = {.text = "home"};
    for (int i = 0; i < pages; ++i) {
      shard_.web[kHome].links.push_back(At(i));
      shard_.web[At(i)] = {.text = At(i)};
    }
    healthy_ = shard_.web;
    Crawl();
  }
  void Set(int from, int to, const WebPage& page) {
    for (int i = from; i < to; ++i) shard_.web[At(i)] = page;
  }
  // Returns how many changes were held.
  uint64_t Crawl() { return shard_.CrawlAll({kHome}, options_).counts().held_changes(); }
  internal::PageRecord Record(int number) const { return *shard_.view.Page("", At(number)); }
  int64_t Count(v1::ChangeType type) const {
    return std::ranges::count(shard_.changes, type, &v1::PageChange::type);
  }

  TestShard shard_;
  std::map<std::string, WebPage> healthy_;
  v1::CrawlOptions options_;
};

TEST_F(Outage, IsHeldUntilItsThirdCrawl) {
  shard_.web.clear();
  for (int crawl = 1; crawl <= 2; ++crawl) {
    EXPECT_EQ(Crawl(), 9);
    EXPECT_THAT(shard_.changes, IsEmpty());
    EXPECT_EQ(Record(0).page().error_count(), crawl);
    EXPECT_EQ(Record(0).page().last_error(), "held: HTTP 404");
    EXPECT_FALSE(Record(0).page().is_tombstone());
  }
  EXPECT_EQ(Crawl(), 0);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_DELETED), 9);
}

TEST_F(Outage, AHealthyCrawlStartsTheThreeAnew) {
  for (int round = 0; round < 2; ++round) {
    Set(0, 8, {.status = 410});
    EXPECT_EQ(Crawl(), 8);
    EXPECT_EQ(Crawl(), 8);
    shard_.web = healthy_;
    EXPECT_EQ(Crawl(), 0);
    EXPECT_THAT(shard_.changes, IsEmpty());
    EXPECT_EQ(Record(0).page().error_count(), 0);
  }
}

TEST_F(Outage, NeedsMoreThanHalfOfThePagesAndFive) {
  Build(9);
  Set(0, 5, {.status = 404});
  EXPECT_EQ(Crawl(), 0) << "5 of 10";
  Set(5, 9, {.status = 404});
  EXPECT_EQ(Crawl(), 0) << "4 of 5";
  EXPECT_EQ(Count(v1::CHANGE_TYPE_DELETED), 4);
}

TEST_F(Outage, StaysHeldInACrawlThatIsLimitedToAFewPages) {
  Set(0, 8, {.status = 404});
  EXPECT_EQ(Crawl(), 8);
  options_.set_max_pages(4);
  EXPECT_EQ(Crawl(), 3);
  EXPECT_THAT(shard_.changes, IsEmpty());
}

TEST_F(Outage, MayMixItsKindsAndLetsOtherChangesThrough) {
  Set(0, 1, {.status = 404});
  Set(1, 2, {.text = ""});
  Set(2, 4, {.text = "Back soon"});
  Set(4, 5, RedirectTo(kHome, 301));
  Set(5, 6, RedirectTo(kHome, 302));
  Set(6, 7, {.text = "An edit"});
  EXPECT_EQ(Crawl(), 6);
  ASSERT_THAT(shard_.changes, SizeIs(1));
  EXPECT_EQ(shard_.changes[0].url(), At(6));
}

TEST_F(Outage, MayHaveOneTextForEachLanguage) {
  Build(12);
  Set(0, 6, {.text = "Back soon"});
  Set(6, 12, {.text = "Bald zurück"});
  EXPECT_EQ(Crawl(), 12);
}

TEST_F(Outage, MayShowEachRequestItsOwnIdOrTime) {
  for (const char* stamp : {"Request ID: x", "Ray 8f3a1c2b4d5e6f7", "As of 2026-12-31 10:15:0"}) {
    for (int i = 0; i < 8; ++i) shard_.web[At(i)] = {.text = absl::StrCat("Back soon. ", stamp, i)};
    EXPECT_EQ(Crawl(), 8) << stamp;
    EXPECT_THAT(shard_.changes, IsEmpty());
    shard_.web = healthy_;
    Crawl();
  }
}

TEST_F(Outage, IsNotAnEditOfEveryNumberedPage) {
  for (int i = 0; i < 8; ++i) shard_.web[At(i)] = {.text = absl::StrCat("Item ", i, ", 10:15:00")};
  EXPECT_EQ(Crawl(), 0);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_MODIFIED), 8);
}

TEST_F(Outage, MayGiveEachRedirectItsOwnQuery) {
  const auto redirect_all = [&](bool to_one_text) {
    for (int i = 0; i < 8; ++i) {
      const std::string target = absl::StrCat(kHome, "view?n=", i);
      shard_.web[At(i)] = RedirectTo(target, 301);
      shard_.web[target] = {.text = to_one_text ? "Back soon" : At(i)};
    }
  };
  redirect_all(/*to_one_text=*/true);
  EXPECT_EQ(Crawl(), 8);
  EXPECT_THAT(shard_.changes, IsEmpty());
  redirect_all(/*to_one_text=*/false);
  EXPECT_EQ(Crawl(), 0);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_MOVED), 8);
}

TEST_F(Outage, IsNotASiteThatMovesItsPagesInPairs) {
  for (int i = 0; i < 8; ++i) shard_.web[At(i)] = RedirectTo(At(100 + i / 2), 308);
  Set(100, 104, {.text = "Merged"});
  EXPECT_EQ(Crawl(), 0);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_MOVED), 8);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_ADDED), 4);
}

TEST_F(Outage, IsNotANewReleaseOfEveryLargeFile) {
  std::set<std::string> files;
  for (int i = 8; i < 20; ++i) files.insert(At(i));
  uint64_t length = 0;
  shard_.interfere = [&](const internal::FetchRequest& request, internal::Extracted& result) {
    if (!result.has_page() || !files.contains(request.lease().url())) return 1;
    v1::PageObservation& seen = *result.mutable_page()->mutable_observation();
    seen.clear_raw_pass();
    seen.clear_content_hash();
    seen.set_truncated(true);
    result.mutable_page()->mutable_content()->set_text_hash(base::Sha256Hex(""));
    internal::StoredResponse& stored = *result.mutable_page()->mutable_stored();
    stored.set_body_dropped(true);
    stored.mutable_length()->set_bytes(++length);
    return 1;
  };
  Build(20);
  EXPECT_EQ(Crawl(), 0);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_MODIFIED), 12);
}

TEST_F(Outage, LeavesNoTraceOfThePageThatItRedirectsTo) {
  for (auto& [url, page] : healthy_) {
    const std::string target = absl::StrCat(kHome, "down?from=", url);
    shard_.web[url] = RedirectTo(target, 302);
    shard_.web[target] = {.text = "Back soon"};
  }
  EXPECT_EQ(Crawl(), 9);
  EXPECT_THAT(shard_.changes, IsEmpty());
  EXPECT_FALSE(shard_.view.Page("", shard_.web[At(0)].location).ok());
}

TEST_F(Outage, HoldsTheNewTextOfTheHomePageThatItRedirectsTo) {
  shard_.web[kHome] = {.text = "Back soon"};
  Set(0, 8, RedirectTo(kHome, 307));
  EXPECT_EQ(Crawl(), 9);
  EXPECT_THAT(shard_.changes, IsEmpty());
}

TEST_F(Outage, NeverBecomesTheStoredResponseAndIsRequestedDespiteMaxAge) {
  const std::string stored = Record(0).stored().content_hash();
  Set(0, 8, {.text = "Back soon"});
  EXPECT_EQ(Crawl(), 8);
  EXPECT_EQ(Record(0).stored().content_hash(), stored);
  *options_.mutable_max_age() = base::ToProto(absl::Hours(24));
  options_.set_accept_mass_changes(true);
  EXPECT_EQ(Crawl(), 0);
  EXPECT_EQ(shard_.ObservationOf(At(0)).retrieval(), v1::RETRIEVAL_FETCHED);
  EXPECT_EQ(Count(v1::CHANGE_TYPE_MODIFIED), 8);
}

TEST_F(Outage, IsHeldOnASiteThatWasAlreadyUnavailable) {
  Set(0, 8, {.status = 403});
  for (int crawl = 0; crawl < 3; ++crawl) Crawl();
  ASSERT_EQ(Count(v1::CHANGE_TYPE_UNAVAILABLE), 8);
  Set(0, 8, {.text = "Back soon"});
  EXPECT_EQ(Crawl(), 8);
  EXPECT_THAT(shard_.changes, IsEmpty());
}

TEST_F(Outage, ThatACancelledCrawlBeganToSeeIsHeldAndIsNoneOfTheThree) {
  Set(0, 8, {.status = 404});
  shard_.interfere = [](const internal::FetchRequest& request, internal::Extracted&) {
    return request.lease().url() > At(2) && request.lease().url() <= At(7) ? 0 : 1;
  };
  for (int crawl = 0; crawl < 3; ++crawl) {
    shard_.observations.clear();
    shard_.changes.clear();
    ASSERT_TRUE(shard_.Submit({kHome}).ok());
    shard_.Run([&] { return shard_.observations.size() == 4; });
    ASSERT_TRUE(shard_.ChangeState(v1::CRAWL_STATE_CANCELLED).ok());
    shard_.Run();
    EXPECT_EQ(shard_.Latest().counts().held_changes(), 3);
    EXPECT_THAT(shard_.changes, IsEmpty());
  }
  shard_.interfere = nullptr;
  EXPECT_EQ(Crawl(), 8);
}

TEST_F(Outage, IsAppliedInStepsAndOnceDespiteAKillAfterEach) {
  constexpr int kPages = 1100;
  Build(kPages);
  Set(0, kPages, {.status = 404});
  options_.set_accept_mass_changes(true);
  shard_.changes.clear();
  ASSERT_TRUE(shard_.Submit({kHome}, options_).ok());
  int steps = 0;
  for (size_t published = 0; shard_.Tick(); published = shard_.changes.size()) {
    if (shard_.changes.size() == published) continue;
    ++steps;
    shard_.Restart();
  }
  EXPECT_EQ(steps, 3);
  EXPECT_THAT(shard_.changes, SizeIs(kPages));
  EXPECT_EQ(shard_.Latest().counts().changes().at("deleted"), kPages);
}

using UnlinkedPage = Outage;

TEST_F(UnlinkedPage, ThatMovedIsRequestedEverMoreRarelyAndATombstoneNever) {
  Set(0, 1, RedirectTo(kHome, 301));
  Set(1, 2, {.status = 404});
  shard_.web[kHome].links.clear();
  Crawl();
  std::vector<int> requested_in;
  for (int crawl = 1; crawl <= 16; ++crawl) {
    Crawl();
    if (std::ranges::count(shard_.Observed(), At(0)) > 0) requested_in.push_back(crawl);
    EXPECT_EQ(std::ranges::count(shard_.Observed(), At(1)), 0);
  }
  EXPECT_THAT(requested_in, testing::ElementsAre(1, 2, 3, 5, 9));
  shard_.web[At(0)] = healthy_[At(0)];
  Crawl();
  EXPECT_EQ(Count(v1::CHANGE_TYPE_RESTORED), 1);
}

}  // namespace
}  // namespace parallax::coordinator
