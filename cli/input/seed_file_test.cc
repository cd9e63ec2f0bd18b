#include "cli/input/seed_file.h"

#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text/text_file.h"
#include "cli/input/saved_sitemap.h"
#include "cli/input/seed_url.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::cli {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Strings = std::vector<std::string>;

absl::StatusOr<SeedList> Read(absl::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, base::DecodeTextFile(bytes, "f"));
  return ParseSeedFile(text, "f");
}

std::string Error(absl::string_view bytes) { return std::string(Read(bytes).status().message()); }

// Of ASCII text, with a byte-order mark.
std::string Utf16(absl::string_view text) {
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  return wide;
}

TEST(SeedUrl, BareHostsMeanHttps) {
  EXPECT_EQ(ParseSeed(" Shop.Example/a?b ")->href(), "https://shop.example/a?b");
  EXPECT_EQ(ParseSeed("localhost:8443")->href(), "https://localhost:8443/");
  EXPECT_EQ(ParseSeed("10.0.0.1")->href(), "https://10.0.0.1/");
  EXPECT_EQ(ParseSeed("bücher.example")->href(), "https://xn--bcher-kva.example/");
}

TEST(SeedUrl, PathsNumbersAndOtherSchemesAreNotHosts) {
  for (const char* text :
       {"", "dist", "./dist", "../a.b", "/srv/site", "build/site.v2", "3.5", "200", "12:30",
        "htp://shop.example", "jo@shop.example", "mailto:a", "https://"}) {
    EXPECT_FALSE(ParseSeed(text).ok()) << text;
  }
}

TEST(SeedFile, EachUsualFormGivesTheSameSeeds) {
  for (const char* form : {
           "# shop\r\n  <a>  \r\n\r\n<b>\r\n<a>",
           "URL\r<a> # home\r\"<b>\"\r",
           "Top pages,Clicks\n<a>,4\n\"<b>\",2\n",
           "Internal pages, March\n\nStatus;Address\n200;<a>\n200;\"<b>\"\n;\n",
           "sep=|\nNo|Where\n1|<a>\n2|<b>\n",
           "#,URL\n1,<a>\n2,<b>\n",
           "Property,https://other.example/\n\nURL,Clicks\n<a>,1\n\"<b>\",2\n",
           "URL\tTitle\n<a>\tA, b; c\nURL\tTitle\n<b>\t12\" pizza\n",
           "Title,Address,Canonical\n\"two\nlines\",<a>,<a>\n\"\"\"x\",\"<b>\",<a>\n",
           "Owner;Ziel\nother.example;<a>\nother.example;<b>\n",
           "Pages, March\nZiel|Clicks\n<a>|1\n<b>|2\n",
           "URL;Note\n<a>\n<b>;new\n",
           "200 <a>\n301   <b>\n",
           "<a>;\n<b>;\n",
           "Pages\nZiel,Clicks\n<a>,1\n\"<b>\",2\n",
       }) {
    const std::string a = "http://s.example/a", b = "http://s.example/b?x=1,2";
    const absl::StatusOr<SeedList> list = Read(absl::StrReplaceAll(form, {{"<a>", a}, {"<b>", b}}));
    ASSERT_TRUE(list.ok()) << form << list.status();
    EXPECT_THAT(list->urls, ElementsAre(a, b)) << form;
    EXPECT_THAT(list->warnings, IsEmpty()) << form;
  }
}

TEST(SeedFile, CommasInAPlainListStayInTheirUrls) {
  for (const Strings& urls :
       std::vector<Strings>{{"http://s.example/a,1"},
                            {"http://s.example/?x=1,2", "http://s.example/?x=3,4"},
                            {"http://s.example/7,11,a.html", "http://s.example/8,b.html"},
                            {"http://s.example/a;id=1", "http://s.example/b"},
                            {"http://s.example/", "http://s.example/r?u=1,http://t.example/"}}) {
    EXPECT_EQ(Read(absl::StrJoin(urls, "\n"))->urls, urls);
  }
}

TEST(SeedFile, ATableThatMightBeAListIsRefusedUntilAHeaderSaysWhich) {
  const std::string rows = "http://s.example/a,4\nhttp://s.example/b,2\n";
  EXPECT_THAT(Error(rows), HasSubstr("may separate columns or be part of the URL"));
  EXPECT_THAT(Read("URL,Clicks\n" + rows).value().urls,
              ElementsAre("http://s.example/a", "http://s.example/b"));
  EXPECT_THAT(Read("URL\n" + rows).value().urls,
              ElementsAre("http://s.example/a,4", "http://s.example/b,2"));
}

TEST(SeedFile, AUrlAboveTheHeaderIsNeitherCrawledNorDropped) {
  EXPECT_THAT(Error("http://s.example/a,4\nURL,Clicks\nhttp://s.example/b,2\n"),
              HasSubstr("line 1 has a URL above the header on line 2"));
}

TEST(SeedFile, BadLinesAreReportedWhileTheRestRun) {
  const SeedList list = *Read("htp://s.example\n\ns.example\nnot a url\n");
  EXPECT_THAT(list.urls, ElementsAre("https://s.example/"));
  EXPECT_THAT(list.warnings, ElementsAre("f:1: \"htp://s.example\" is not an http(s) URL",
                                         HasSubstr("f:4: \"not a url\"")));
  EXPECT_THAT(Read("URL,Note\nhtp://x,\"a\nb\"\ns.example,c\n/path,d\nt.example,e\n")->warnings,
              ElementsAre(HasSubstr("f:2: \"htp://x\""), HasSubstr("f:5: \"/path\"")));
}

TEST(SeedFile, PathsNeedTheirSite) {
  const std::string text = "# Pages\nViews;Page path and screen class\n120;/\n45;/a?b=1\n";
  EXPECT_THAT(Error(text), AllOf(HasSubstr("f:3"), HasSubstr("--base-url")));
  EXPECT_THAT(ParseSeedFile(text, "f", *web::Url::Parse("http://s.example/docs/"))->urls,
              ElementsAre("http://s.example/", "http://s.example/a?b=1"));
}

TEST(SavedSitemap, IsKnownByItsContentAndMustBeWhole) {
  const std::string xml = "<urlset><url><loc>http://s.example/?a&amp;b</loc></url></urlset>";
  for (const std::string& bytes : {xml, Utf16("\r\n" + xml)}) {
    EXPECT_TRUE(IsSavedSitemap(bytes));
    EXPECT_THAT(ParseSavedSitemap(bytes, "f")->urls, ElementsAre("http://s.example/?a&b"));
  }
  EXPECT_FALSE(IsSavedSitemap("<https://s.example/>\n"));
  EXPECT_FALSE(ParseSavedSitemap(xml.substr(0, xml.size() - 9), "f").ok());
}

TEST(SeedFile, TwoUrlColumnsAreNamed) {
  EXPECT_THAT(
      std::string(
          Read("Old URL,New URL\nhttp://a.example/,http://b.example/\n").status().message()),
      AllOf(HasSubstr("\"Old URL\""), HasSubstr("\"New URL\"")));
  EXPECT_THAT(std::string(Read("http://a.example/,http://b.example/\n"
                               "http://c.example/,http://d.example/\n")
                              .status()
                              .message()),
              HasSubstr("column 1 and column 2"));
}

TEST(SeedFile, ASparseSecondColumnIsNoRival) {
  EXPECT_THAT(Read("A;B\nhttp://a.example/;\nhttp://b.example/;http://x.example/\n")->urls,
              ElementsAre("http://a.example/", "http://b.example/"));
}

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  size_t Below(size_t limit) { return random_() % limit; }
  std::string Pick(const Strings& choices) { return choices[Below(choices.size())]; }

 private:
  std::mt19937 random_;
};

// `urls` among other columns, as a spreadsheet might save them.
std::string RandomTable(const Strings& urls, Dice& dice) {
  const std::string separator = dice.Pick({",", ";", "\t", "|"}), end = dice.Pick({"\n", "\r\n"});
  const size_t width = 2 + dice.Below(4), column = dice.Below(width);
  const bool quote_all = dice.Below(3) == 0;
  const auto row = [&](const std::string& seed, const Strings& others) {
    Strings cells;
    for (size_t i = 0; i < width; ++i) {
      const std::string cell = i == column ? seed : dice.Pick(others);
      const bool quote = quote_all || cell.find_first_of(separator + "\"\n") != std::string::npos;
      cells.push_back(quote ? "\"" + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + "\"" : cell);
    }
    return absl::StrJoin(cells, separator) + end;
  };
  std::string text = dice.Pick({"", "sep=" + separator + end, "Our pages, March; all" + end + end});
  text += row(dice.Pick({"URL", "Address", "Top pages", "Ziel"}), {"Clicks", "Title", "CTR"});
  for (const std::string& url : urls) {
    text += row(url, {"", "200", "1,5", "3.25%", "a; b", "say \"hi\"", "two\nlines", "text/html"});
    text += dice.Pick({"", "", "", end, separator + end, "# note" + end});
  }
  return dice.Below(3) == 0 ? Utf16(text) : text;
}

TEST(SeedFileProperty, AnyTableGivesItsUrls) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    Strings urls(1 + dice.Below(8));
    for (size_t i = 0; i < urls.size(); ++i) {
      urls[i] =
          absl::StrCat("https://s.example/", i, dice.Pick({"", "/", "?x=1,2", ";v=1", ",a.html"}));
    }
    const std::string bytes = RandomTable(urls, dice);
    const absl::StatusOr<SeedList> list = Read(bytes);
    ASSERT_TRUE(list.ok()) << bytes << list.status();
    ASSERT_EQ(list->urls, urls) << bytes;
    ASSERT_THAT(list->warnings, IsEmpty()) << bytes;
  }
}

TEST(SeedFileProperty, AnyBytesGiveOnlyValidUrls) {
  const Strings pieces = {
      "http://", "a.example", "/",   ",",    ";", "\t", "\"", "\n", "\r", " ",
      "#",       "sep=",      "URL", "\xFF", "é", "<",  ">",  "'",  ".",  std::string(1, '\0')};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string bytes;
    for (size_t n = dice.Below(30); n > 0; --n) bytes += dice.Pick(pieces);
    const SeedList list = Read(bytes).value_or(SeedList());
    for (const std::string& url : list.urls) ASSERT_EQ(ParseSeed(url).value().href(), url);
  }
}

}  // namespace
}  // namespace parallax::cli
