#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/testing/test_shard.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kSeed[] = "seeds: 'https://shop.test/' ";

std::string At(const std::string& path) { return "https://shop.test" + path; }

class TableRows : public testing::Test {
 protected:
  TableRows() {
    shard_.web[At("/")].links = {At("/linked")};
    shard_.web[At("/linked")].links = {At("/")};
    shard_.web[At("/stays")].links = {At("/behind")};
    shard_.web["https://old.test/a"] = {.status = 301, .location = At("/linked")};
  }

  absl::Status Submit(const std::string& fields) {
    v1::SubmitCrawlRequest request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &request));
    return shard_.SubmitRequest(request).status();
  }

  std::vector<std::string> Crawl(const std::string& fields) {
    EXPECT_EQ(Submit(fields), absl::OkStatus());
    shard_.Run([&] {
      shard_.Restart();
      return shard_.Latest().has_ended_at();
    });
    return shard_.Observed();
  }

  TestShard shard_;
};

TEST_F(TableRows, EachOldUrlIsFetchedWhateverItsHostAndKeepsItsDepth) {
  EXPECT_THAT(Crawl(absl::StrCat(kSeed, R"(options { max_pages: 2 }
                redirect_map { old_url: 'https://old.test/a' new_url: '/linked#top' }
                redirect_map { old_url: '/linked' new_url: '/' })")),
              ElementsAre("https://old.test/a", At("/"), At("/linked")));
  EXPECT_EQ(shard_.ObservationOf("https://old.test/a").mapped_url(), At("/linked"));
  EXPECT_EQ(shard_.ObservationOf(At("/linked")).mapped_url(), At("/"));
  EXPECT_EQ(shard_.ObservationOf(At("/linked")).depth(), 1);
  EXPECT_FALSE(shard_.ObservationOf(At("/")).has_mapped_url());
}

TEST_F(TableRows, AMapAloneIsAListOfItsOldUrls) {
  EXPECT_THAT(
      Crawl("redirect_map { old_url: 'https://shop.test/stays' new_url: 'https://shop.test/' }"),
      ElementsAre(At("/stays")));
  EXPECT_EQ(shard_.ObservationOf(At("/stays")).mapped_url(), At("/"));
}

TEST_F(TableRows, AnOldUrlOpensNoWayAroundTheDepthLimit) {
  EXPECT_THAT(
      Crawl(absl::StrCat(
          kSeed, "options { max_depth: 0 } redirect_map { old_url: '/stays' new_url: '/' }")),
      ElementsAre(At("/"), At("/stays")));
}

TEST_F(TableRows, SearchTrafficAddsUpAndStaysInScope) {
  std::string rows = "search_console { url: 'https://other.test/' clicks: 1 }";
  for (int i = 0; i < 120; ++i)
    absl::StrAppend(&rows, "search_console { url: '/p", i % 60, "#", i, "' clicks: 2 }");
  EXPECT_EQ(Crawl(kSeed + rows).size(), 62);
  EXPECT_EQ(shard_.ObservationOf(At("/p59")).discovery(), v1::DISCOVERY_SEARCH_CONSOLE);
  std::vector<uint64_t> clicks;
  for (const internal::SiteEvent& event : shard_.site_events) {
    for (const v1::SearchTraffic& row : event.search_traffic().rows())
      clicks.push_back(row.clicks());
  }
  EXPECT_EQ(clicks, std::vector<uint64_t>(60, 4));
}

TEST_F(TableRows, WrongRowsAndChangedTablesAreRefused) {
  const auto error = [&](const std::string& fields) {
    return std::string(Submit(fields).message());
  };
  EXPECT_THAT(error("redirect_map { old_url: '/a' new_url: '/b' }"), HasSubstr("no seed"));
  EXPECT_THAT(error(absl::StrCat(kSeed, "search_console { url: 'a' }")),
              HasSubstr("row 1 of search_console"));
  EXPECT_EQ(error(kSeed), "");
  EXPECT_THAT(error(absl::StrCat(
                  kSeed, "if_unfinished: IF_UNFINISHED_RESUME search_console { url: '/a' }")),
              HasSubstr("differs in search-console"));
}

}  // namespace
}  // namespace parallax::coordinator
