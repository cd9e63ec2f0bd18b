// Compares an index that is kept from the change feed alone with a site that changes at random.

#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/ids.h"
#include "coordinator/api/page_content.h"
#include "coordinator/keys.h"
#include "coordinator/testing/test_shard.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

constexpr const char* kHome = "https://shop.example/";
constexpr const char* kMaintenance = "https://shop.example/maintenance";
constexpr int kPages = 20;
// With more deletions waiting, a healthy crawl could be taken for an outage.
constexpr int kMaxUnreportedDeletions = 4;
// Whatever the mixture of kinds, an outage then shows on 5 of the pages that a crawl visits.
constexpr int kSmallestLimit = 12;

class FeedModel : public testing::TestWithParam<int> {
 protected:
  FeedModel() {
    Edit(kHome);
    for (int i = 0; i < kPages; ++i) Edit(At(i));
  }

  static std::string At(uint64_t number) { return absl::StrCat(kHome, "p", number); }
  bool OneIn(int n) { return random_() % n == 0; }

  void Edit(const std::string& url) {
    site_[url] = {.text = absl::StrCat("text ", ++edits_), .is_shell = url != kHome && OneIn(2)};
    real_texts_[url].insert(base::Sha256Hex(site_[url].text));
  }

  void ChangeSite() {
    while (!OneIn(4)) {
      const std::string url = At(random_() % kPages);
      if (!OneIn(4)) {
        Edit(url);
      } else if (deletions_ < kMaxUnreportedDeletions && site_.size() > kPages - 2) {
        deletions_ += static_cast<int>(site_.erase(url));
      }
    }
    site_[kHome].links.clear();
    for (const auto& [url, page] : site_) site_[kHome].links.push_back(url);
  }

  // Every page answers in one of two ways.
  void BreakSite() {
    const WebPage ways[] = {{.status = 404},
                            {.text = "Back soon"},
                            {.text = ""},
                            {.status = 302, .location = kMaintenance},
                            {.status = 301, .location = kMaintenance}};
    const WebPage two[] = {ways[random_() % std::size(ways)], ways[random_() % std::size(ways)]};
    // Alternating, since one page alone with a new text is an edit.
    for (int i = 0; i < kPages; ++i) shard_.web[At(i)] = two[i % 2];
    shard_.web[kHome] = two[0];
    shard_.web[kMaintenance] = {.text = "Down for maintenance"};
  }

  void FailSomePages() {
    for (auto& [url, page] : shard_.web) {
      page.render_fails = OneIn(2);
      if (OneIn(10)) page = {.status = 503};
    }
  }

  // Kills, and pauses, come at any step.
  void Crawl(const v1::CrawlOptions& options) {
    shard_.changes.clear();
    ASSERT_TRUE(shard_.Submit({kHome}, options).ok());
    while (shard_.Tick()) {
      if (OneIn(15)) shard_.Restart();
      if (OneIn(40) && shard_.ChangeState(v1::CRAWL_STATE_PAUSED).ok()) {
        shard_.Run();
        shard_.ChangeState(v1::CRAWL_STATE_RUNNING).IgnoreError();
      }
    }
  }

  void ApplyChanges() {
    std::set<std::string> changed;
    for (const v1::PageChange& change : shard_.changes) {
      const std::string& url = change.url();
      ASSERT_TRUE(changed.insert(url).second) << url << " changed twice in one crawl";
      if (change.type() == v1::CHANGE_TYPE_DELETED || change.type() == v1::CHANGE_TYPE_MOVED) {
        ASSERT_FALSE(site_.contains(url)) << url << " was removed, but exists";
        index_.erase(url);
        continue;
      }
      // A new page whose first render fails has only the text of its shell.
      if (change.type() == v1::CHANGE_TYPE_ADDED && shard_.web[url].render_fails) {
        real_texts_[url].insert(base::Sha256Hex(""));
      }
      ASSERT_TRUE(real_texts_[url].contains(change.text_hash())) << url << " never had this text";
      ASSERT_EQ(shard_.view.Version(change.version_id())->text_hash(), change.text_hash());
      index_[url] = change.text_hash();
    }
  }

  std::map<std::string, std::string> SiteTexts() const {
    std::map<std::string, std::string> texts;
    for (const auto& [url, page] : site_) texts[url] = base::Sha256Hex(page.text);
    return texts;
  }

  std::mt19937 random_{static_cast<uint32_t>(GetParam())};
  TestShard shard_;
  std::map<std::string, WebPage> site_;
  int edits_ = 0;
  int deletions_ = 0;
  // By URL: the hashes of all the texts that the page has had, and of the one in the index.
  std::map<std::string, std::set<std::string>> real_texts_;
  std::map<std::string, std::string> index_;
};

TEST_P(FeedModel, TheIndexLosesNoPageThatExistsAndEqualsTheSiteAfterAHealthyCrawl) {
  int outages_in_a_row = 0;
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(absl::StrCat("round ", round));
    ChangeSite();
    shard_.web = site_;
    const bool outage = round > 0 && outages_in_a_row < 2 && OneIn(3);
    const bool failures = round > 0 && !outage && OneIn(3);
    const bool limited = round > 0 && OneIn(4);
    outages_in_a_row = outage ? outages_in_a_row + 1 : 0;
    if (outage) BreakSite();
    if (failures) FailSomePages();
    v1::CrawlOptions options;
    options.set_retries(0);
    if (limited) options.set_max_pages(kSmallestLimit + random_() % 5);

    ASSERT_NO_FATAL_FAILURE(Crawl(options));
    ASSERT_NO_FATAL_FAILURE(ApplyChanges());
    ASSERT_EQ(shard_.Latest().counts().held_changes() > 0, outage);
    if (outage || failures || limited) continue;
    ASSERT_EQ(index_, SiteTexts());
    deletions_ = 0;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, FeedModel, testing::Range(0, 10));

class ChunkFeedModel : public FeedModel {
 protected:
  // The texts of chunks, by id.
  std::map<std::string, std::string> Listed() const {
    std::map<std::string, std::string> chunks;
    const auto load = [&](const std::string&, const internal::ContentRecord& record) {
      return shard_.extractor.Load(record);
    };
    const auto unreadable = ForEachChunk(shard_.view, load, {}, [&](const v1::Chunk& chunk) {
      EXPECT_TRUE(chunks.emplace(chunk.chunk_id(), chunk.text()).second);
      return absl::OkStatus();
    });
    EXPECT_EQ(unreadable.value_or(1), 0);
    return chunks;
  }

  std::set<std::string> ListedIds() const {
    std::set<std::string> ids;
    for (const auto& [id, text] : Listed()) ids.insert(id);
    return ids;
  }

  // Unless `is_exact`, a change may add what the index has, or remove what it lacks.
  void ApplyChunkLists(bool is_exact) {
    for (const v1::PageChange& change : shard_.changes) {
      for (const std::string& id : change.chunks_removed()) {
        EXPECT_TRUE(chunks_.erase(id) == 1 || !is_exact) << change.url();
      }
      for (const std::string& id : change.chunks_added()) {
        EXPECT_TRUE(chunks_.insert(id).second || !is_exact) << change.url();
      }
      if (change.type() != v1::CHANGE_TYPE_REREAD) continue;
      EXPECT_GT(change.chunks_added_size() + change.chunks_removed_size(), 0);
      EXPECT_NE(shard_.view.Version(change.version_id())->crawl_id(), change.crawl_id());
    }
  }

  v1::CrawlOptions AnyReading() {
    v1::CrawlOptions options;
    options.set_retries(0);
    if (OneIn(3)) options.set_chunk_size(1 + random_() % 4);
    if (OneIn(3)) options.add_drop_selector("text");
    return options;
  }

  void AddNonces() {
    for (auto& [url, page] : shard_.web) {
      if (OneIn(2)) page.nonce = absl::StrCat(random_());
    }
  }

  void Disturb(v1::CrawlOptions& options) {
    if (OneIn(5)) {
      options.set_user_agent("other");
      for (auto& [url, page] : shard_.web) page.text += " other";
    }
    AddNonces();
    const std::string moved = At(random_() % kPages);
    if (OneIn(2)) shard_.web[moved] = {.status = OneIn(2) ? 301 : 302, .location = kHome};
    if (OneIn(2)) FailSomePages();
    // Three crawls in a row make it unavailable.
    if (!OneIn(4)) shard_.web[At(0)] = {.status = 503};
    if (OneIn(5)) BreakSite();
    if (OneIn(5)) options.set_max_pages(kSmallestLimit);
    if (OneIn(5)) *options.mutable_max_age() = base::ToProto(absl::Hours(24));
  }

  // Leaves the store as release 0.1.0 would have.
  void ForgetContents() {
    runtime::Step step(shard_.store, shard_.now);
    ASSERT_TRUE(step.DeleteSome(keys::Content("")));
    for (const runtime::Entry& entry : step.Scan({.prefix = keys::Page("")})) {
      internal::PageRecord record;
      ASSERT_TRUE(step.Parse(entry, record));
      if (record.has_raw()) record.mutable_raw()->clear_facts_version();
      if (record.has_rendered()) record.mutable_rendered()->clear_facts_version();
      step.Write(entry.key, record);
    }
    shard_.store.Commit(step);
  }

  std::set<std::string> chunks_;
};

TEST_P(ChunkFeedModel, TheChunkListsKeepAnIndexEqualToTheListedChunks) {
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(absl::StrCat("round ", round));
    ChangeSite();
    deletions_ = 0;
    shard_.web = site_;
    v1::CrawlOptions options = AnyReading();
    if (round > 0) Disturb(options);
    ASSERT_NO_FATAL_FAILURE(Crawl(options));
    ApplyChunkLists(/*is_exact=*/true);
    ASSERT_EQ(chunks_, ListedIds());
  }
}

TEST_P(ChunkFeedModel, AnotherReadingOfAnUnchangedSiteOnlyRereadsItsVersions) {
  ChangeSite();
  shard_.web = site_;
  ASSERT_NO_FATAL_FAILURE(Crawl({}));
  for (int round = 0; round < 10; ++round) {
    shard_.web = site_;
    v1::CrawlOptions options = AnyReading();
    AddNonces();
    if (round % 2 == 0) FailSomePages();
    if (OneIn(3)) options.set_user_agent("other");
    if (OneIn(3)) *options.mutable_max_age() = base::ToProto(absl::Hours(24));
    ASSERT_NO_FATAL_FAILURE(Crawl(options));
    for (const v1::PageChange& change : shard_.changes) {
      ASSERT_EQ(change.type(), v1::CHANGE_TYPE_REREAD) << change.url();
    }
    for (const auto& [id, text] : Listed()) {
      ASSERT_LE(text.size(), options.has_chunk_size() ? options.chunk_size() : 4) << "or a nonce";
      ASSERT_TRUE(text != "text" || options.drop_selector().empty());
    }
  }
}

TEST_P(ChunkFeedModel, AfterAnUpgradeTheListsSuitAnEmptyIndexAndOneFilledFromTheListedChunks) {
  ChangeSite();
  shard_.web = site_;
  ASSERT_NO_FATAL_FAILURE(Crawl({}));
  ASSERT_NO_FATAL_FAILURE(ForgetContents());
  const std::set<std::string> listed = ListedIds();
  Edit(At(1));
  shard_.web = site_;
  shard_.web.erase(At(2));
  shard_.web[At(3)] = {.status = 301, .location = kHome};
  shard_.web[At(4)] = {.status = 503};
  ASSERT_NO_FATAL_FAILURE(Crawl(AnyReading()));
  for (const v1::PageChange& change : shard_.changes) {
    EXPECT_TRUE(change.type() != v1::CHANGE_TYPE_MODIFIED || change.url() == At(1)) << change.url();
  }
  for (const std::set<std::string>& start : {{}, listed}) {
    chunks_ = start;
    ApplyChunkLists(/*is_exact=*/false);
    EXPECT_EQ(chunks_, ListedIds());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ChunkFeedModel, testing::Range(0, 5));

}  // namespace
}  // namespace parallax::coordinator
