#include "auditor/table/site_table.h"

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

constexpr absl::string_view kShop = "https://shop.example";

class SiteTableTest : public ::testing::Test {
 protected:
  v1::PageObservation& Page(const std::string& path, const std::vector<std::string>& links = {}) {
    v1::PageObservation& seen = *segment_.add_observations();
    seen.set_url(absl::StrCat(kShop, path));
    seen.set_requested_url(seen.url());
    seen.set_status_code(200);
    seen.mutable_raw_pass()->add_titles()->set_text("Title of " + path);
    if (path == "/") seen.set_discovery(v1::DISCOVERY_SEED);
    for (const std::string& link : links)
      seen.add_internal_links()->set_href(absl::StrCat(kShop, link));
    return seen;
  }

  void Redirect(const std::string& from, const std::string& to,
                const std::vector<std::string>& links = {}) {
    v1::PageObservation& seen = Page(to, links);
    seen.clear_discovery();
    seen.set_requested_url(absl::StrCat(kShop, from));
    v1::RedirectHop& hop = *seen.add_redirect_chain();
    hop.set_url(seen.requested_url());
    hop.set_status_code(301);
  }

  std::map<std::string, v1::PageRow> Rows(bool include_redirect_targets = false) {
    SiteTable table(options_, {});
    table.Read(segment_);
    std::map<std::string, v1::PageRow> rows;
    for (const v1::PageObservation& seen : segment_.observations()) {
      for (const v1::TableRow& row : table.RowsOf(seen, include_redirect_targets)) {
        EXPECT_TRUE(rows.emplace(row.page().url().substr(kShop.size()), row.page()).second);
      }
    }
    return rows;
  }

  v1::CrawlOptions options_;
  internal::Segment segment_;
};

TEST_F(SiteTableTest, APagesValuesStandInOneRow) {
  Page("/", {"/b", "/a", "/c"});
  Redirect("/b", "/new");
  Redirect("/a", "/new");
  Redirect("/c", "/");
  auto rows = Rows();
  EXPECT_EQ(rows.size(), 4);
  EXPECT_EQ(rows["/a"].status_code(), 301);
  EXPECT_EQ(rows["/a"].title(), "Title of /new");
  EXPECT_FALSE(rows["/b"].has_title() || rows["/c"].has_title());

  rows = Rows(/*include_redirect_targets=*/true);
  EXPECT_FALSE(rows["/a"].has_title());
  EXPECT_TRUE(rows["/new"].indexable());
  EXPECT_EQ(rows["/new"].inlinks(), 1);
  EXPECT_EQ(rows["/new"].depth(), 1);
  EXPECT_EQ(rows["/"].inlinks(), 0);
}

TEST_F(SiteTableTest, OnlyLinksOfSoundPagesCount) {
  Page("/", {"/caf%c3%a9", "/caf%C3%A9", "/gone"})
      .mutable_raw_pass()
      ->add_frame_urls(absl::StrCat(kShop, "/framed"));
  Page("/caf%c3%a9");
  Page("/gone", {"/caf%c3%a9"}).set_status_code(404);
  Page("/framed");
  auto rows = Rows();
  EXPECT_EQ(rows["/"].outlinks(), 2);
  EXPECT_EQ(rows["/caf%c3%a9"].inlinks(), 1);
  EXPECT_EQ(rows["/framed"].inlinks(), 0);
  EXPECT_EQ(rows["/framed"].depth(), 1);
}

// With d = 0.85 and 1 of its own for each page: a = 1 + d/2, b = 1 + d/2 + d·a.
TEST_F(SiteTableTest, ScoreIsTheLogarithmOfPageRank) {
  Page("/", {"/a", "/b", "/paid"}).mutable_internal_links(2)->add_rel("nofollow");
  Page("/a", {"/b"});
  Page("/b");
  Page("/paid");
  auto rows = Rows();
  EXPECT_EQ(rows["/b"].link_score(), 100);
  EXPECT_EQ(rows["/a"].link_score(), 36.5);
  EXPECT_EQ(rows["/paid"].link_score(), 0);
  EXPECT_EQ(rows["/paid"].inlinks(), 1);
}

TEST_F(SiteTableTest, SitemapsThatWereNotReadLeaveTheColumnOpen) {
  Page("/");
  EXPECT_TRUE(Rows()["/"].has_in_sitemap());
  segment_.add_sitemap_chunks()->mutable_outcome()->set_status_code(503);
  EXPECT_FALSE(Rows()["/"].has_in_sitemap());
}

TEST_F(SiteTableTest, RowsDoNotDependOnTheOrderOfTheCrawl) {
  std::mt19937 random(3);
  const auto path = [](size_t number) { return number == 0 ? "/" : absl::StrCat("/", number); };
  for (size_t page = 0; page < 60; ++page) {
    Page(path(page), {path(random() % 70), path(random() % 70), path(random() % 70)});
  }
  for (size_t page = 60; page < 70; ++page)
    Redirect(path(page), absl::StrCat("/end", page % 3), {"/1"});
  auto first = Rows(true);
  std::shuffle(segment_.mutable_observations()->begin(), segment_.mutable_observations()->end(),
               random);
  for (const auto& [url, row] : Rows(true)) EXPECT_EQ(row.DebugString(), first[url].DebugString());
}

}  // namespace
}  // namespace parallax::auditor
