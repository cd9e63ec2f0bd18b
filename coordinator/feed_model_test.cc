// Compares an index that is kept from the change feed alone with a site that changes at random.

#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "coordinator/testing/test_shard.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using WebPage = TestShard::WebPage;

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

}  // namespace
}  // namespace parallax::coordinator
