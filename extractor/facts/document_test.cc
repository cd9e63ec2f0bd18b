#include "extractor/facts/document.h"

#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/text/utf8.h"
#include "extractor/content/testing/read_content.h"
#include "extractor/content/words.h"
#include "extractor/facts/json_ld.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

internal::ParsedDocument Parse(absl::string_view html, bool is_xhtml = false) {
  internal::ParseRequest request;
  request.set_url("https://shop.example/a/page");
  request.set_encoding("UTF-8");
  request.set_is_xhtml(is_xhtml);
  request.set_want_body_text(true);
  request.set_chunk_size(200);
  return ParseDocument(request, html);
}

v1::Pass PassOf(absl::string_view html) { return Parse(html).pass(); }

std::string Repeat(absl::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) absl::StrAppend(&repeated, text);
  return repeated;
}

std::vector<std::string> LinksOf(absl::string_view html) {
  v1::PageObservation seen;
  EXPECT_TRUE(seen.ParseFromString(Parse(html).links()));
  std::vector<std::string> links;
  for (const v1::Link& link : seen.external_links()) {
    links.push_back(absl::StrCat(link.href(), " ", link.anchor_text(),
                                 link.is_noscript_only() ? " (noscript)" : ""));
  }
  return links;
}

TEST(Head, SignalsAreDecodedCollapsedAndResolved) {
  const v1::Pass pass = PassOf(
      "<title> A &amp;\n B </title><META NAME=Description CONTENT=''><meta name=GoogleBot "
      "content=none><link rel='x Canonical' href=c><meta name=og:image content=i.png><base "
      "href=/b/><link rel=alternate hreflang=de href=/de><link rel=alternate hreflang=de "
      "type=application/rss+xml href=/feed><svg><title>Cart</title></svg>");
  ASSERT_EQ(pass.titles_size(), 1);
  EXPECT_EQ(pass.titles(0).text(), "A & B");
  EXPECT_EQ(pass.descriptions_size(), 1);
  EXPECT_EQ(pass.robots_tags(0).name(), "googlebot");
  EXPECT_EQ(pass.canonicals(0).url(), "https://shop.example/b/c");
  EXPECT_EQ(pass.og_image(), "https://shop.example/b/i.png");
  EXPECT_EQ(pass.hreflangs_size(), 1);
}

TEST(Head, AnInvalidElementDisplacesOnlyWhatWasWrittenInTheHead) {
  const v1::Pass pass =
      PassOf("<head><x-y></x-y><link rel=canonical href=/></head><body><title>Late</title>");
  EXPECT_EQ(pass.head_break().element(), "x-y");
  EXPECT_THAT(pass.head_break().displaced(), ElementsAre("canonical"));
  EXPECT_EQ(pass.canonicals(0).place(), v1::PLACE_BODY);
}

TEST(Noscript, NeverEndsTheHeadAndGivesLinksButNoTextOrRefresh) {
  const std::string html =
      "<head><NoScript><img src=p><meta http-equiv=refresh content='0;url=/x'></NOSCRIPT>"
      "<link rel=canonical href=/></head><noscript><div>no <a href=/n>go</a></noscript>one";
  const v1::Pass pass = PassOf(html);
  EXPECT_EQ(pass.canonicals(0).place(), v1::PLACE_HEAD);
  EXPECT_FALSE(pass.has_head_break() || pass.has_refresh_url());
  EXPECT_EQ(pass.word_count(), 1);
  EXPECT_THAT(LinksOf(html), ElementsAre("https://shop.example/n go (noscript)"));
}

TEST(Noscript, IsNotSeenInScriptsCommentsOrValues) {
  const v1::Pass pass = PassOf(
      "<meta name=description content='> <noscript>'><!-- <noscript> -->"
      "<script><!-- <script></script><noscript> --></script>one");
  EXPECT_EQ(pass.descriptions(0).text(), "> <noscript>");
  EXPECT_EQ(pass.word_count(), 1);
}

TEST(Links, AreDistinctAndFallBackToAltText) {
  const std::string html =
      "<a href=x#1>a<br>b</a><a href=./x#2>a b</a><a href=x><img alt=Pic></a><a href=tel:1>t</a>"
      "<area href=/m alt=Map><template><a href=/t>t</a></template>";
  EXPECT_THAT(LinksOf(html),
              ElementsAre("https://shop.example/a/x a b", "https://shop.example/a/x Pic",
                          "https://shop.example/m Map"));
  EXPECT_EQ(PassOf(html).link_count(), 4);
}

TEST(Links, SurviveARepeatedAttribute) {
  const std::string link = "<a download DOWNLOAD href=/y>y</a x x>";
  // Text between a table's cells sends a page to Gumbo.
  for (const std::string& html : {link, link + "<table>t<td></table>"}) {
    EXPECT_THAT(LinksOf(html), ElementsAre("https://shop.example/y y")) << html;
  }
}

TEST(Links, WithinTheSiteLoseTheirPassword) {
  EXPECT_THAT(LinksOf("<a href=//me:pw@shop.example/x>a</a><a href=//me@other.example/>b</a>"),
              ElementsAre("https://shop.example/x a", "https://me@other.example/ b"));
}

TEST(Links, NavigationWithoutARealHrefIsUncrawlable) {
  for (const char* html : {"<a routerLink=/x>", "<p onclick=\"location.href='/x'\">",
                           "<a href=\"javascript:goTo('x.html')\">", "<a href=#/x>",
                           "<a href=/#!x>", "<span href=/x>"}) {
    EXPECT_EQ(PassOf(html).uncrawlable_links_size(), 1) << html;
  }
  EXPECT_THAT(PassOf("<a href=/x routerLink=/x></a><p onclick=\"location='/x'\"><a href=/x></a></p>"
                     "<a href=javascript:void(0) onclick=toggle()></a><a href=#!></a><a href=#top>")
                  .uncrawlable_links(),
              IsEmpty());
}

TEST(Text, BlocksSeparateWordsAndBoilerplateIsNotMainText) {
  const internal::ParsedDocument document = Parse(
      "<header>top</header><article><header>red<br>shoes</header><b>sa</b>le – now&nbsp;on"
      "</article><div role=navigation>menu</div><style>p{}</style>");
  EXPECT_EQ(MainTextOf(document), "red\nshoes\nsale – now\u00a0on");
  EXPECT_EQ(document.pass().text_hash(), base::Sha256Hex(MainTextOf(document)));
  EXPECT_EQ(document.pass().main_word_count(), 5);
  EXPECT_EQ(document.pass().word_count(), 7);
}

TEST(Text, ScriptsWithoutSpacesAreSegmented) {
  EXPECT_EQ(PassOf("今日は晴れです。").word_count(), 4);
}

TEST(Text, BodyTextHasOneBlockToALine) {
  EXPECT_EQ(Parse("<nav>Menu</nav><p>One <b>two</b><script>x</script>").body_text(),
            "Menu\nOne two");
}

TEST(Text, SketchesAgreeAsMuchAsTheTextsDo) {
  std::string first;
  std::string second;
  for (int i = 0; i < 500; ++i) absl::StrAppend(&first, " a", i);
  for (int i = 0; i < 500; ++i) absl::StrAppend(&second, " b", i);
  const auto agreement = [&](const std::string& text) {
    const std::string a = PassOf(first).text_sketch();
    const std::string b = PassOf(text).text_sketch();
    int equal = 0;
    for (size_t i = 0; i < a.size(); i += 2) equal += a.compare(i, 2, b, i, 2) == 0 ? 1 : 0;
    return equal;
  };
  EXPECT_GT(agreement(first + " and more"), 120);
  EXPECT_NEAR(agreement(first + second), 64, 16);
  EXPECT_LT(agreement(second), 3);
}

TEST(Headings, ComeThroughSlotsAndNotFromDialogs) {
  EXPECT_THAT(PassOf("<dialog><h1>No</h1><p>open</dialog><x-a><template shadowrootmode=closed><h1>"
                     "<slot name=t>Fallback</slot></h1></template><b slot=t>Yes</b></x-a>")
                  .h1s(),
              ElementsAre("Yes"));
}

TEST(Resources, OnlyExecutableThingsCanRunAScript) {
  for (const char* html : {"<script>1</script>", "<body onload=f()>", "<iframe src=/f>"}) {
    EXPECT_TRUE(PassOf(html).can_run_script()) << html;
  }
  const v1::Pass pass = PassOf(
      "<script type=application/ld+json>{}</script><template><script>1</script></template>"
      "<noscript><iframe src=/f></iframe></noscript><img src=http://x.example/i>");
  EXPECT_FALSE(pass.can_run_script());
  EXPECT_EQ(pass.insecure_resources(0).kind(), v1::RESOURCE_KIND_IMAGE);
}

TEST(Fingerprint, FollowsContentAndNotScripts) {
  const std::string plain = PassOf("<p>a").fingerprint();
  EXPECT_EQ(PassOf("<script nonce=1 src=/b1.js></script><p class=x> a").fingerprint(), plain);
  for (const char* html : {"<p>b", "<title>t</title>a", "<a href=/>a", "<nav>n</nav>a"}) {
    EXPECT_NE(PassOf(html).fingerprint(), plain) << html;
  }
}

// Stored Pages hold fingerprints. Without a new facts version, another value makes them all
// modified.
TEST(Fingerprint, ChangesOnlyWithTheFactsVersion) {
  EXPECT_EQ(PassOf("<title>T</title><nav>menu</nav><h1>H</h1><p>one  two"
                   "<a href=/x rel='UGC nofollow'>x</a><a href=/cdn-cgi/l>c</a>")
                .fingerprint(),
            "f43a5d0d9b355f72d883d7145f3b7ba3bf17fd457943646ff14e28455cf2d2fc");
}

TEST(Markup, XhtmlElementsMayCloseThemselves) {
  EXPECT_EQ(Parse("<script src='x'/><noscript/><p>one</p>", true).pass().word_count(), 1);
}

TEST(Markup, DeepNestingIsFlattenedOrRefused) {
  const std::string deep = Repeat("<div>", 20000) + "a" + Repeat("</div>", 20000);
  EXPECT_EQ(MainTextOf(Parse("<nav>" + deep + "b</nav>c")), "c");
  EXPECT_THAT(Parse(Repeat("<table><td>", 2000)).error(), HasSubstr("nested"));
  EXPECT_EQ(PassOf("<table>" + Repeat("<tr><td><p><a href=/>x", 2000)).word_count(), 2000);
}

TEST(Markup, AnySoupGivesAValidMessage) {
  const std::vector<std::string> parts = {"<noscript>",
                                          "</noscript>",
                                          "<dialog>",
                                          "</dialog>",
                                          "<a href=",
                                          "</a>",
                                          "<h1>",
                                          "<title>",
                                          "</title>",
                                          "<!--",
                                          "-->",
                                          "<p>",
                                          "</>",
                                          ">",
                                          "<",
                                          "'",
                                          "x ",
                                          "\xff",
                                          "語",
                                          "&#x80000090;",
                                          "<template shadowrootmode=open>",
                                          "</template>",
                                          "<slot>",
                                          "<script>",
                                          "</script>"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string html;
    for (int i = 0; i < 20; ++i) html += parts[random() % parts.size()];
    internal::ParsedDocument copy;
    ASSERT_TRUE(copy.ParseFromString(Parse(html).SerializeAsString())) << html;
    ASSERT_TRUE(v1::PageObservation().ParseFromString(copy.links())) << html;
  }
}

TEST(JsonLd, IsOneLineWithItsDigitsAndNoLoneSurrogate) {
  const v1::StructuredDataBlock block = ReadJsonLd(
      "[ {\"a\": {\"@type\": \"No\"}, \"n\": 12345678901234567.10,\n"
      R"("@graph": [{"@type": ["Sh\u006fp", "B"], "s": "\ud800 \ud83d\ude00"}]} ])");
  EXPECT_EQ(block.type(), "Shop");
  EXPECT_EQ(block.raw(), R"({"@graph":[{"a":{"@type":"No"},"n":12345678901234567.10,)"
                         R"("@graph":[{"@type":["Sh\u006fp","B"],"s":"\ufffd \ud83d\ude00"}]}]})");
}

TEST(JsonLd, IsStrict) {
  for (const std::string& text :
       std::vector<std::string>{R"({"a":1,})", "[01]", "[1.]", "[\"a\nb\"]", R"(["\x"])", "{} {}",
                                "{'a':1}", "[\"é", Repeat("[", 100000)}) {
    const v1::StructuredDataBlock block = ReadJsonLd(text);
    EXPECT_TRUE(block.has_parse_error() && base::IsValidUtf8(block.parse_error())) << text;
    EXPECT_EQ(block.raw(), "{}");
  }
  EXPECT_TRUE(ReadJsonLd(" \n").is_blank());
  EXPECT_FALSE(ReadJsonLd(" \n").has_parse_error());
}

}  // namespace
}  // namespace parallax::extractor
