#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "extractor/facts/document.h"
#include "extractor/testing/parser_comparison.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

internal::ParsedDocument Parse(absl::string_view html) {
  EXPECT_THAT(CompareParsers(html).difference, IsEmpty());
  internal::ParseRequest request;
  request.set_url("https://shop.example/a/page");
  request.set_encoding("UTF-8");
  return ParseDocument(request, html);
}

TEST(FactLists, MetaTagsKeepTheirOrderPlaceAndStandardContent) {
  const v1::Pass pass = Parse(
                            "<meta charset=UTF-8><meta name=ViewPort content=' a\n b '>"
                            "<template><meta name=author></template><p><noscript><meta "
                            "property=og:type content=x></noscript>")
                            .pass();
  ASSERT_EQ(pass.meta_tags_size(), 3);
  EXPECT_EQ(pass.meta_tags(0).charset(), "utf-8");
  EXPECT_EQ(pass.meta_tags(1).name(), "viewport");
  EXPECT_EQ(pass.meta_tags(1).content(), "a b");
  EXPECT_EQ(pass.meta_tags(1).place(), v1::PLACE_HEAD);
  EXPECT_EQ(pass.meta_tags(2).content(), "x");
  EXPECT_EQ(pass.meta_tags(2).place(), v1::PLACE_BODY);
  EXPECT_TRUE(pass.meta_tags(2).in_noscript());
}

TEST(FactLists, FramesAreThoseThatABrowserLoadsFromTheWeb) {
  EXPECT_THAT(Parse("<iframe src=b#c></iframe><iframe src=about:blank></iframe><iframe src=d "
                    "srcdoc=x></iframe><noscript><iframe src=e></iframe></noscript>")
                  .pass()
                  .frame_urls(),
              ElementsAre("https://shop.example/a/b"));
}

TEST(FactLists, APreviewsOwnUrlsAreProductions) {
  internal::ParseRequest request;
  request.set_url("https://shop.example/");
  request.set_encoding("UTF-8");
  v1::OriginMapping& mapping = *request.add_map_origins();
  mapping.set_production("https://shop.example");
  mapping.set_preview("http://p.test");
  const v1::Pass pass =
      ParseDocument(request, "<link rel=canonical href=//p.test/a><iframe src=http://p.test/b>")
          .pass();
  EXPECT_EQ(pass.canonicals(0).url(), "https://shop.example/a");
  EXPECT_THAT(pass.frame_urls(), ElementsAre("https://shop.example/b"));
  EXPECT_THAT(pass.insecure_resources(), IsEmpty());
}

TEST(FactLists, ATokenInAMetaTagIsNotRecorded) {
  const v1::Pass pass =
      Parse("<meta name=csrf-token content=s3cret><meta http-equiv=set-cookie content=s3cret>")
          .pass();
  EXPECT_EQ(pass.meta_tags_size(), 2);
  EXPECT_THAT(pass.DebugString(), Not(HasSubstr("s3cret")));
}

TEST(FactLists, LinkTagsAreResolvedAgainstALaterBase) {
  const v1::Pass pass = Parse(
                            "<link rel='Shortcut  Icon' href=i.png><link rel=preload><link "
                            "href=data:,><base href=/b/>")
                            .pass();
  ASSERT_EQ(pass.link_tags_size(), 3);
  EXPECT_THAT(pass.link_tags(0).rel(), ElementsAre("shortcut", "icon"));
  EXPECT_EQ(pass.link_tags(0).url(), "https://shop.example/b/i.png");
  EXPECT_FALSE(pass.link_tags(1).has_url());
  EXPECT_FALSE(pass.link_tags(2).has_url());
}

TEST(FactLists, HeadingsOutsideDialogsHaveTheirLevelAndText) {
  const v1::Pass pass = Parse(
                            "<h1>A<br>b</h1><H6><img alt=Logo></H6><dialog><h2>No</h2></dialog>"
                            "<h3>C<div><h4>d</h4></div></h3><h2></h2>")
                            .pass();
  std::vector<std::string> headings;
  for (const v1::Heading& heading : pass.headings()) {
    headings.push_back(absl::StrCat(heading.level(), " ", heading.text()));
  }
  EXPECT_THAT(headings, ElementsAre("1 A b", "6 Logo", "3 C d", "2 "));
}

TEST(FactLists, EachListEndsAtItsLimitAndIsNamed) {
  const std::string text(3000, 'x');
  std::string html = absl::StrCat("<base href=/", text.substr(1500), "/>");
  for (int i = 0; i < 200; ++i) {
    absl::StrAppend(&html, "<meta name=author content=", text, "><link href=a><h2>", text, "</h2>");
  }
  const internal::ParsedDocument document = Parse(html);
  EXPECT_THAT(document.cut_lists(),
              testing::UnorderedElementsAre("metaTags", "linkTags", "headings"));
  EXPECT_EQ(document.pass().headings(0).text().size(), 2048);
  EXPECT_LT(document.pass().ByteSizeLong(), 400 << 10);
}

}  // namespace

}  // namespace parallax::extractor
