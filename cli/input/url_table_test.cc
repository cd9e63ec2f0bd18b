#include <optional>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "cli/input/redirect_map_file.h"
#include "cli/input/search_console_file.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using testing::StartsWith;

// "@" stands for the site's origin, in files and in results.
std::string Full(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"@", "https://s.example"}});
}
std::string Short(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"https://s.example", "@"}});
}
std::optional<web::Url> Site() { return *web::Url::Parse(Full("@/docs/")); }

std::string Map(absl::string_view text, const std::optional<web::Url>& site = Site()) {
  const absl::StatusOr<RedirectMap> map = ParseRedirectMap(Full(text), "f", site);
  if (!map.ok()) return std::string(map.status().message());
  std::string all;
  for (const auto& row : map->rows) absl::StrAppend(&all, row.old_url(), ">", row.new_url(), " ");
  for (const std::string& warning : map->warnings) all += warning;
  return Short(all);
}

std::string Traffic(absl::string_view text) {
  const auto rows = ParseSearchConsoleTable(Full(text), "f", Site());
  if (!rows.ok()) return std::string(rows.status().message());
  std::string all;
  for (const auto& row : *rows)
    absl::StrAppend(&all, row.url(), " ", row.clicks(), " ", row.impressions(), " ");
  return Short(all);
}

TEST(RedirectMapFile, IsReadInEveryUsualForm) {
  for (const char* text :
       {"/a,/b\n/c,/d", "Old URL,New URL\n@/a,@/b\n\n@/c,@/d\n", "sep=;\nvon;nach\n/a;/b\n/c;/d",
        "Relaunch\nDate,2025-03-31\n#,Source,Type,Target,Note\n1,/a,301,/b,see /x\n2,/c,301,/d,",
        "/a   /b  301\n# old\n/c /d", "Redirect 301 /a @/b\nRedirect 301 /c @/d",
        "s.example/a\t\"@/b#top\"\n/c\t/d\n/c\t/d", "/a, /b\n/c, /d", "/a -> /b\n/c -> /d"}) {
    EXPECT_EQ(Map(text), "@/a>@/b @/c>@/d ") << text;
  }
  EXPECT_EQ(Map("/a,1;/b,2"), "@/a,1>@/b,2 ");
  EXPECT_EQ(Map("@/a,/b", std::nullopt), "@/a>@/b ");
  EXPECT_THAT(Map("New URL,Old URL\n/a,/b"), StartsWith("f: the first URL column must have"));
  EXPECT_THAT(Map("/a,/b\n/a,/c"), StartsWith("@/a>@/b f:2: line 1 gives"));
}

TEST(RedirectMapFile, NamesTheLineThatCannotBeRead) {
  EXPECT_EQ(Map("Old,New\n/a,/b\n/c,"), "f:3: the row has no new URL");
  EXPECT_EQ(Map("Old,New\n/c\n/a,/b"), "f:2: the row has no new URL");
  EXPECT_EQ(Map("htp://s.example/a,/b\n/c,/d"), "f:1: \"htp://s.example/a\" is not an http(s) URL");
  EXPECT_EQ(Map("Old,New\nnonsense,/b\n/c,/d"), "f:2: \"nonsense\" is not an http(s) URL");
  EXPECT_EQ(Map("Old,New\nno,thing\n/c,/d"), "f:2: \"no\" is not an http(s) URL");
  EXPECT_THAT(Map("Old,New\n/a,/b,c"),
              StartsWith("f:2: the row has more than the table's 2 cells"));
  EXPECT_THAT(Map("/a,/b\nabout.html,/about"), StartsWith("f:2: \"about.html\" is no host"));
  EXPECT_THAT(Map("/a,/b", std::nullopt), StartsWith("f:1: \"/a\" is a path; give its site"));
  EXPECT_EQ(Map("Old,New\n"), "f:1: no row has a URL or a path");
}

TEST(SearchConsoleFile, IsReadInAnyLanguage) {
  for (const char* text :
       {"Top pages,Clicks,Impressions,CTR,Position\n@/a,\"1,200\",\"1,234,567\",1%,4.2",
        "Die häufigsten Seiten;Klicks;Impressionen;CTR;Position\n@/a;1.200;1.234.567;1,5 %;4,2",
        "Pages les plus populaires\tClics\tImpressions\n@/a\t1\u202F200\t1\u00A0234 567",
        "上位のページ,クリック数,表示回数\n@/a,1200,1234567",
        "Sivut;Klikkaukset;Näytöt\n/a;1’200;12,34,567",
        "Impressions,Page,Position,Url Clicks\n1234567.00,@/a,4,1200.0", "@/a,١٬٢٠٠,1234567",
        "Top pages,Last month Clicks,Previous Clicks,Last month Impressions\n@/a,1200,7,1234567"}) {
    EXPECT_EQ(Traffic(text), "@/a 1200 1234567 ") << text;
  }
}

TEST(SearchConsoleFile, NamesTheLineThatCannotBeRead) {
  const std::string header = "Top pages,Clicks,Impressions\n";
  EXPECT_EQ(Traffic(header + "@/a,1,2\n@/b,1.2K,3"),
            "f:3: \"1.2K\" is not a whole number of clicks");
  EXPECT_EQ(Traffic(header + "@/a,1,4.25"), "f:2: \"4.25\" is not a whole number of impressions");
  EXPECT_EQ(Traffic(header + "@/a,1"), "f:2: the row has no impressions in column 3");
  EXPECT_THAT(Traffic(header + "@/a,1,200,5000"), StartsWith("f:2: the row has more"));
  EXPECT_THAT(Traffic("Top queries,Clicks,Impressions\nboots,1,2\nred boots,3,4"),
              StartsWith("f:2: \"boots\" is not"));
}

TEST(UrlTable, AnyTextGivesRowsOrALine) {
  const char* const pieces[] = {"@/a", "/b", ",",  ";",      "\t", " ",
                                "\n",  "\"", "12", "Clicks", "#",  "sep=|"};
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (int i = 0; i < 12; ++i) text += pieces[random() % std::size(pieces)];
    for (const std::string& result : {Map(text), Traffic(text)}) {
      EXPECT_THAT(result, testing::ContainsRegex("^(f:[0-9]+: |@|https://)")) << text;
    }
  }
}

}  // namespace
}  // namespace parallax::cli
