#include <random>
#include <string>

#include "absl/strings/str_replace.h"
#include "base/text/utf8.h"
#include "extractor/facts/document.h"
#include "extractor/facts/json_ld.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

internal::ParsedDocument Parse(absl::string_view html, bool force_gumbo = false) {
  internal::ParseRequest request;
  request.set_url("https://shop.example/page");
  request.set_encoding("UTF-8");
  request.set_force_gumbo(force_gumbo);
  return ParseDocument(request, absl::StrReplaceAll(html, {{"$", "https://schema.org/"}}));
}

// The blocks without their context and quotes.
std::string ItemsOf(const internal::ParsedDocument& document) {
  std::string all;
  for (const auto* blocks : {&document.pass().microdata(), &document.pass().rdfa()}) {
    for (const v1::StructuredDataBlock& block : *blocks) {
      EXPECT_FALSE(ReadJsonLd(block.raw()).has_parse_error()) << block.raw();
      all += block.raw();
    }
  }
  return absl::StrReplaceAll(all, {{R"("@context":"https://schema.org",)", ""}, {"\"", ""}});
}

void ExpectItems(absl::string_view html, absl::string_view items) {
  EXPECT_EQ(ItemsOf(Parse(html)), items) << html;
  EXPECT_EQ(ItemsOf(Parse(html, /*force_gumbo=*/true)), items) << html;
}

TEST(Microdata, TakesEachValueFromWhereItsElementHasIt) {
  ExpectItems(
      "<div itemscope itemtype=$Thing itemid=#t><b itemprop='a b'> x <i itemprop=c>y</i>\n z </b>"
      "<img itemprop=d src=/i.png><a itemprop=e href=/e>E</a><time itemprop=f "
      "datetime=2024>F</time>"
      "<i itemprop=g content=1>G</i><data itemprop=g value=2>G</data><meta itemprop=h></div>",
      "{@type:Thing,@id:#t,a:x y z,b:x y z,c:y,d:/i.png,e:/e,f:2024,g:[1,2],h:}");
}

TEST(Microdata, NestsOnlyItemsThatAreProperties) {
  ExpectItems(
      "<div itemscope itemtype=$Product><p itemprop=offers itemscope><b itemprop=price>1</b></p>"
      "<p itemscope itemtype='$Person $Patient'></p><b itemprop=name>N</b></div>"
      "<p itemprop=stray itemscope itemtype=$Place></p>",
      "{@type:Product,name:N,offers:{price:1}}{@type:[Person,Patient]}{@type:Place}");
}

TEST(Microdata, FollowsItemrefBothWaysAndNotInCircles) {
  ExpectItems(
      "<div id=a><p><b itemprop=name>N</b></p></div><p itemscope itemtype=$Product itemref='a b "
      "a'></p>"
      "<p id=b itemprop=offers itemscope itemtype=$Offer itemref=b><b itemprop=price>1</b></p>",
      "{@type:Product,name:N,offers:{@type:Offer,price:1}}");
}

TEST(Microdata, KeepsOtherVocabulariesApartAndSkipsTemplates) {
  ExpectItems(
      "<p itemscope itemtype=http://v.example/Card><b itemprop=fn>N</b></p>"
      "<template><p itemscope itemtype=$Product></p></template>",
      "{@type:http://v.example/Card,http://v.example/fn:N}");
}

TEST(Rdfa, ReadsTermsPrefixesAndResources) {
  ExpectItems(
      "<div vocab=https://schema.org typeof=ListItem><a property=item typeof=WebPage href=/a>"
      "<b property=name>A</b></a><meta property=position content=1><a rel=nofollow "
      "href=/b>B</a></div>",
      "{@type:ListItem,item:{@type:WebPage,@id:/a,name:A},position:1}");
  ExpectItems(
      "<html xmlns:s=$><div prefix='x: http://x.example/' about=#p typeof=s:Person>"
      "<b property='schema:name x:nick plain'>N</b><a rel=s:url href=/n>n</a></div>",
      "{@type:Person,@id:#p,http://x.example/nick:N,name:N,url:/n}");
  ExpectItems("<html prefix='og: https://ogp.me/ns#'><meta property=og:title content=T>", "");
}

TEST(MarkupItems, KeepsNoneOfTooMany) {
  std::string wide;
  std::string deep = "<div itemscope itemtype=$Thing>";
  for (int i = 0; i < 6000; ++i) wide += "<p itemscope itemtype=$Thing><b itemprop=name>N</b></p>";
  for (int i = 0; i < 40; ++i) deep += "<div itemscope itemprop='a b'>";
  for (const std::string& html : {wide, deep}) {
    const internal::ParsedDocument document = Parse(html);
    EXPECT_THAT(document.cut_lists(), testing::Contains("markupItems"));
    EXPECT_EQ(ItemsOf(document), "");
  }
}

TEST(MarkupItems, AnyMarkupGivesValidJsonAndTheSameFromBothParsers) {
  const std::string long_text = absl::StrReplaceAll(std::string(200, '#'), {{"#", "€"}});
  const std::string pieces[] = {"<div itemscope itemtype=$A>",
                                "<div itemprop='p q' id=a>",
                                "<div itemscope itemprop=r itemref='a b' id=b>",
                                "</div>",
                                "</div>",
                                "<div vocab=$ typeof=B>",
                                "<div property=p typeof>",
                                "\" \\ x",
                                "<div property=q resource=#r>",
                                "<div property=t>",
                                long_text};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string html;
    for (int i = 0; i < 14; ++i) html += pieces[random() % std::size(pieces)];
    const std::string items = ItemsOf(Parse(html));
    EXPECT_TRUE(base::IsValidUtf8(items)) << html;
    EXPECT_EQ(items, ItemsOf(Parse(html, /*force_gumbo=*/true))) << html;
  }
}

}  // namespace
}  // namespace parallax::extractor
