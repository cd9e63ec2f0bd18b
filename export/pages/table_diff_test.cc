#include "export/pages/table_diff.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/text/json_writer.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::exports {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class TableDiffTest : public ::testing::Test {
 protected:
  struct Side {
    Side() { crawl.set_state(v1::CRAWL_STATE_FINISHED); }

    // `page` and `rest` are fields of the row's page and of the row, as text.
    void Add(const std::string& url, const std::string& page = "", const std::string& rest = "") {
      v1::TableRow row;
      row.mutable_page()->set_url(url);
      row.mutable_page()->set_status_code(200);
      ASSERT_TRUE(google::protobuf::TextFormat::MergeFromString(
          absl::StrCat("page {", page, "}", rest), &row));
      ASSERT_TRUE(rows.Add(row).ok());
    }

    v1::Crawl crawl;
    PageTable rows;
  };

  // "URL FIELD BEFORE AFTER", with values as JSON.
  std::vector<std::string> Differences() {
    std::vector<std::string> lines;
    gaps_ = CompareTables({before_.crawl, before_.rows}, {after_.crawl, after_.rows},
                          [&](const v1::PageDifference& found) {
                            std::string& line =
                                lines.emplace_back(absl::StrCat(found.url(), " ", found.field()));
                            for (const char* side : {"before", "after"}) {
                              base::JsonWriter().AppendField(
                                  found, *v1::PageDifference::descriptor()->FindFieldByName(side),
                                  line += " ");
                            }
                            return absl::OkStatus();
                          })
                .value();
    return lines;
  }

  Side before_;
  Side after_;
  DiffGaps gaps_;
};

TEST_F(TableDiffTest, ValuesKeepTheirTypes) {
  before_.Add("http://a/", "indexable: true title: '' link_score: 50",
              "extracted {key: 'p' value: '1'}");
  after_.Add("http://a/",
             "status_code: 404 indexability_reason: INDEXABILITY_REASON_STATUS link_score: 50.9",
             "extracted {key: 'p' value: '2'}");
  EXPECT_THAT(Differences(),
              ElementsAre("http://a/ statusCode 200 404", "http://a/ indexable true false",
                          R"(http://a/ indexabilityReason null "status")",
                          R"(http://a/ title "" null)", R"(http://a/ extracted.p "1" "2")"));
}

TEST_F(TableDiffTest, OtherOriginsAreMatchedByPathAndQuery) {
  before_.Add("http://live/", "status_code: 301 redirects_to: 'https://live/'");
  after_.Add("http://live/", "status_code: 301 redirects_to: 'https://stage/'");
  before_.Add("https://live/caf%c3%a9?p=1", "canonical: 'https://live/x'");
  after_.Add("https://stage/caf%C3%A9?p=1", "canonical: 'https://stage/x'");
  before_.Add("https://live/same", "canonical: 'https://live/same'");
  after_.Add("https://stage/same", "canonical: 'https://live/same'");
  before_.Add("https://live/old");
  EXPECT_THAT(Differences(), ElementsAre(R"(https://live/old page "https://live/old" null)"));
}

TEST_F(TableDiffTest, TheSameSitesAreNotMatchedWithEachOther) {
  for (Side* side : {&before_, &after_}) {
    side->crawl.set_site_count(2);
    side->crawl.add_seeds("http://a/");
    side->Add("http://a/", "title: 'A'");
    side->Add("http://b/", "title: 'B'");
  }
  after_.Add("http://b/new");
  EXPECT_THAT(Differences(), ElementsAre(R"(http://b/new page null "http://b/new")"));
}

TEST_F(TableDiffTest, ALimitedCrawlHasDeletedNothing) {
  (*after_.crawl.mutable_counts()->mutable_skipped())["max-pages"] = 1;
  before_.Add("http://a/", "inlinks: 9");
  after_.Add("http://a/", "inlinks: 1");
  before_.Add("http://a/far");
  after_.Add("http://a/new");
  EXPECT_THAT(Differences(), ElementsAre(R"(http://a/new page null "http://a/new")"));
  EXPECT_EQ(gaps_.unreached_pages, 1);
}

TEST_F(TableDiffTest, WhatWasNotReadHasLostNoTitle) {
  before_.Add("http://a/busy", "indexable: true title: 'Busy'");
  after_.Add("http://a/busy", "status_code: 429", "basis: ROW_BASIS_UNREAD");
  before_.Add("http://a/shell", "title: 'Full'", "basis: ROW_BASIS_RENDERED");
  after_.Add("http://a/shell", "title: 'Loading'", "basis: ROW_BASIS_UNRENDERED");
  EXPECT_THAT(Differences(), ElementsAre("http://a/busy statusCode 200 429"));
  EXPECT_EQ(gaps_.unread_pages, 2);
}

TEST_F(TableDiffTest, WhatOnlyOneCrawlWasGivenIsNoDifference) {
  before_.Add("http://a/", "clicks: 4 in_sitemap: true");
  after_.Add("http://a/", "", "extracted {key: 'p' value: '2'}");
  EXPECT_THAT(Differences(), IsEmpty());
}

}  // namespace
}  // namespace parallax::exports
