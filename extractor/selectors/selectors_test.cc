#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "base/text/utf8.h"
#include "extractor/content/testing/read_content.h"
#include "extractor/facts/document.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "extractor/selectors/css_matcher.h"
#include "extractor/selectors/css_selector.h"
#include "extractor/selectors/element_tree.h"
#include "extractor/selectors/validation.h"
#include "extractor/selectors/xpath.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using ::testing::HasSubstr;

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

internal::ParsedDocument Parse(const std::string& options, absl::string_view html) {
  return ParseDocument(
      FromText<internal::ParseRequest>("url: 'https://shop.example/' encoding: 'UTF-8' " + options),
      html);
}

std::vector<std::string> Extract(const std::string& extraction, absl::string_view html) {
  const auto document = Parse("extractions { name: 'x' " + extraction + " }", html);
  if (!document.extracted().contains("x")) return {"(unset)"};
  const auto& values = document.extracted().at("x").values();
  return {values.begin(), values.end()};
}

std::vector<uint32_t> Match(const std::string& css, const ElementTree& tree) {
  const absl::StatusOr<SelectorList> selector = ParseCssSelector(css);
  EXPECT_TRUE(selector.ok()) << css << ": " << selector.status();
  return selector.ok() ? MatchCssSelector(*selector, tree) : std::vector<uint32_t>();
}

TEST(CssSelector, MatchesAsSelectorsLevel3And4Say) {
  constexpr absl::string_view kHtml = R"(<html id=root lang=en-GB>
    <ul id=list><li id=a class="x md:wide">1<li id=b class=xy data-n="one two"><!-- -->
      <li id=c lang=fr><a id=link href=/a.PDF rel=NEXT>2</a><a id=anchor></a></ul>
    <fieldset id=set disabled><legend><input id=free type=CheckBox checked></legend><input id=off>
    </fieldset><svg id=icon viewBox="0 0 1 1"><linearGradient id=1st /></svg>
    <template><li id=inert></template><p id=é>)";
  const std::pair<std::string, std::string> cases[] = {
      {"LI", "a b c"},
      {"#c , *|li.x,#a", "a c"},
      {"ul>li+li", "b c"},
      {"#a ~ * a", "link anchor"},
      {"li/**/.x", "a"},
      {R"(.md\:wide, #\31 st, #é)", "a 1st é"},
      {".X, [data-n~='one two'], [id^=''], [id$=''], [id*='']", ""},
      {"[ data-n ~= two ]", "b"},
      {"[lang|=en]", "root"},
      {"[href$='.pdf']", ""},
      {"[href$='.pdf' i][href^=\"/\"][href*=a]", "link"},
      {"[rel=next]", "link"},
      {"[rel=next s]", ""},
      {"[viewBox], linearGradient", "icon 1st"},
      {":root", "root"},
      {"li:nth-child( ODD )", "a c"},
      {"li:nth-last-child(-n + 2)", "b c"},
      {"a:empty, li:empty", "anchor"},
      {"a:lang(FR), ul:lang(en)", "list link anchor"},
      {":link:not(:visited, :hover)", "link"},
      {":checked:enabled", "free"},
      {":disabled", "set off"},
      {":where(ul, li):has(> a, + .xy)", "a c"},
      {"li:has(ul a)", ""},
  };
  ElementTree tree;
  ASSERT_TRUE(ReadWithGumbo(kHtml, /*is_xhtml=*/false, tree).ok());
  for (const auto& [css, wanted] : cases) {
    std::vector<absl::string_view> ids;
    for (const uint32_t number : Match(css, tree))
      ids.push_back(tree[number].element.Trimmed("id"));
    EXPECT_EQ(absl::StrJoin(ids, " "), wanted) << css;
  }
}

// Writes random documents, and random selectors beside the XPath predicates that mean the same.
class Generator {
 public:
  struct Query {
    std::string css;
    std::string predicate;
  };

  std::string Html(int depth) {
    std::string html;
    for (int children = depth == 0 ? 0 : Below(5); children > 0; --children) {
      const std::string name = Name();
      const std::string attribute = Below(2) == 0 ? "" : " class=" + Name();
      absl::StrAppend(&html, Below(4) == 0 ? "text" : "", "<", name, attribute, ">",
                      Html(depth - 1), "</", name, ">");
    }
    return html;
  }

  Query List(int depth, bool is_relative = false) {
    Query first = is_relative ? Relative(depth) : Complex(depth);
    if (Below(4) > 0) return first;
    const Query rest = List(depth, is_relative);
    return {first.css + "," + rest.css, first.predicate + " or " + rest.predicate};
  }

  int Below(size_t bound) { return static_cast<int>(random_() % bound); }

 private:
  struct Combinator {
    const char* css;
    const char* to_left;
    const char* to_right;
  };
  static constexpr Combinator kCombinators[] = {
      {" ", "ancestor::*", "descendant::*"},
      {">", "parent::*", "child::*"},
      {" + ", "preceding-sibling::*[1]", "following-sibling::*[1]"},
      {"~ ", "preceding-sibling::*", "following-sibling::*"}};

  std::string Name() { return Below(2) == 0 ? "div" : "span"; }

  Query Complex(int depth) {
    Query last = Compound(depth);
    if (Below(2) == 0) return last;
    const Query left = Complex(depth);
    const Combinator& by = kCombinators[Below(4)];
    return {left.css + by.css + last.css,
            absl::Substitute("$0 and $1[$2]", last.predicate, by.to_left, left.predicate)};
  }

  Query Relative(int depth) {
    const Combinator& by = kCombinators[Below(4)];
    const Query first = Compound(depth);
    const Query rest = Below(2) == 0 ? Query{"", "true()"} : Relative(depth);
    return {by.css + first.css + rest.css,
            absl::Substitute("$0[$1 and $2]", by.to_right, first.predicate, rest.predicate)};
  }

  Query Compound(int depth) {
    const std::string type = Below(2) == 0 ? "*" : Name();
    const Query test = Test(type, depth);
    return {type + test.css, absl::StrCat("self::", type, " and ", test.predicate)};
  }

  Query Test(const std::string& type, int depth) {
    const int kind = Below(depth == 0 ? 5 : 8);
    if (kind <= 1) return {"", "true()"};
    if (kind == 2) return {".div", "@class='div'"};
    if (kind == 3) return Below(4) == 0 ? Query{":empty", "not(node())"} : Position("*");
    if (kind == 4) return Position(type);
    const Query inner = List(depth - 1, /*is_relative=*/kind == 5);
    const char* name = kind == 5 ? ":has(" : kind == 6 ? ":is(" : ":not(";
    return {name + inner.css + ")", (kind == 7 ? "not(" : "(") + inner.predicate + ")"};
  }

  Query Position(const std::string& type) {
    const bool from_end = Below(2) == 0;
    const int step = Below(5) - 2;
    const int first = Below(6) - 2;
    std::string predicate = "(false()";
    for (int n = 0; n < 8; ++n) {
      absl::SubstituteAndAppend(&predicate, " or count($0-sibling::$1) = $2",
                                from_end ? "following" : "preceding", type, step * n + first - 1);
    }
    return {absl::StrCat(":nth-", from_end ? "last-" : "", type == "*" ? "child(" : "of-type(",
                         step, first < 0 ? "n" : "n+", first, ")"),
            predicate + ")"};
  }

  std::mt19937 random_{14};
};

TEST(CssSelector, FindsWhatLibxml2FindsForTheSameXPath) {
  Generator generator;
  int found_some = 0;
  for (int round = 0; round < 40; ++round) {
    const std::string html = generator.Html(4);
    ElementTree tree;
    ASSERT_TRUE(ReadWithGumbo(html, /*is_xhtml=*/false, tree).ok());
    const XPathDocument document(tree);
    for (int i = 0; i < 50; ++i) {
      const Generator::Query query = generator.List(2);
      std::vector<uint32_t> wanted;
      const auto add = [&](uint32_t number) {
        wanted.push_back(number);
        return true;
      };
      ASSERT_EQ(document.Evaluate("//*[" + query.predicate + "]", {.element = add}),
                absl::OkStatus());
      ASSERT_EQ(Match(query.css, tree), wanted) << query.css << "\n" << html;
      found_some += !wanted.empty();
    }
  }
  EXPECT_GT(found_some, 500);
}

TEST(CssSelector, AnyTextParsesOrIsRefusedInUtf8) {
  constexpr absl::string_view kPieces[] = {
      "a", "*", ".", "#",  "[", "]",  "=",  "~", "|",  "'",     "\\",   "d800",        "é",
      " ", ",", ">", "/*", ")", "*/", "\n", "-", "2n", ":has(", ":is(", ":nth-child(", ":lang("};
  Generator generator;
  ElementTree tree;
  ASSERT_TRUE(ReadWithGumbo("<a a=a class=a><a>", /*is_xhtml=*/false, tree).ok());
  int parsed = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string css;
    for (int n = generator.Below(8); n > 0; --n) {
      absl::StrAppend(&css, kPieces[generator.Below(std::size(kPieces))]);
    }
    const absl::StatusOr<SelectorList> selector = ParseCssSelector(css);
    ASSERT_TRUE(base::IsValidUtf8(selector.status().message())) << css;
    if (!selector.ok()) continue;
    ++parsed;
    ASSERT_EQ(MatchCssSelector(*selector, tree), Match(":not(:not(" + css + "))", tree)) << css;
  }
  EXPECT_GT(parsed, 500);
}

TEST(CssSelector, WhatWouldBacktrackForAgesEnds) {
  ElementTree tree;
  ASSERT_TRUE(ReadWithGumbo(Repeated("<div>", 500), /*is_xhtml=*/false, tree).ok());
  EXPECT_EQ(Match("p " + Repeated("div ", 200), tree).size(), 0U);
  EXPECT_EQ(Match(Repeated("div:has(", 30) + "div" + Repeated(")", 30), tree).size(), 470U);
}

TEST(Extraction, GivesTextAttributesAndGroups) {
  constexpr absl::string_view kHtml = R"(<div id=d> A &amp;
    <b>b</b>old<p>next<br>line</p> <script>sku: "P1"; sku: "P2"</script></div>
    <a href=" /x?a&amp;b">one</a><a>two</a>)";
  const std::pair<std::string, std::string> cases[] = {
      {"css: 'div'", "A & bold next line"},
      {"css: 'script'", R"(sku: "P1"; sku: "P2")"},
      {"css: 'a' attribute: 'HREF'", " /x?a&b"},
      {"xpath: '//a | id(\"d\")'", "A & bold next line|one|two"},
      {"xpath: '//a' attribute: 'href'", " /x?a&b"},
      {"xpath: '//a/@href'", " /x?a&b"},
      {"xpath: '//div/text()'", "A &|old"},
      {"xpath: 'count(//a)'", "2"},
      {R"(regex: 'sku: .(\\w+)')", "P1|P2"},
      {R"(regex: '\\d*')", "1|2"},
  };
  for (const auto& [extraction, wanted] : cases) {
    EXPECT_EQ(absl::StrJoin(Extract(extraction, kHtml), "|"), wanted) << extraction;
  }
}

TEST(Extraction, KeepsAHundredValuesOfFourKibibytes) {
  const std::string html = "<p>a" + Repeated("é", 3000) + "</p>" + Repeated("<p>b</p>", 150);
  for (const char* extraction : {"css: 'p'", "xpath: '//p'", "regex: '<p>([^<]*)'"}) {
    const std::vector<std::string> values = Extract(extraction, html);
    ASSERT_EQ(values.size(), 100U) << extraction;
    EXPECT_EQ(values[0], "a" + Repeated("é", 2047)) << extraction;
  }
}

TEST(Extraction, ASlowXPathCostsOnlyItsOwnValues) {
  const auto document = Parse(
      "extractions { name: 'slow' xpath: '//*[count(//*[count(//*) > 1]) > 1]' }"
      "extractions { name: 'title' xpath: '//title' }",
      "<title>Boots</title>" + Repeated("<p>", 2000));
  EXPECT_FALSE(document.extracted().contains("slow"));
  EXPECT_EQ(document.extracted().at("title").values(0), "Boots");
  EXPECT_EQ(document.pass().titles(0).text(), "Boots");
}

TEST(ContentSelectors, NameTheMainTextAndLeaveTheOtherFactsAlone) {
  constexpr absl::string_view kHtml =
      R"(<title>Boots</title><template><p><a href=/t>t</a></template>
    <nav><a href=/>Home</a></nav><main><p>Wax <i>now</i></p><p>Dry</p></main><footer>Fine print)";
  const std::pair<std::string, std::string> cases[] = {
      {"content_selector: ['footer', 'nav']", "Home\nFine print"},
      {"content_selector: 'p' drop_selector: ['i', 'p + p']", "Wax"},
      {"content_selector: '*'", "Home\nWax now\nDry\nFine print"},
      {"content_selector: ['.absent', 'title']", "Wax now\nDry"},
      {"drop_selector: 'main :last-child'", "Wax"},
  };
  const internal::ParsedDocument usual = Parse("", kHtml);
  for (const auto& [options, wanted] : cases) {
    const internal::ParsedDocument document = Parse("chunk_size: 200 " + options, kHtml);
    EXPECT_EQ(MainTextOf(document), wanted) << options;
    EXPECT_EQ(document.links(), usual.links());
    EXPECT_EQ(document.pass().word_count(), usual.pass().word_count());
  }
}

TEST(Validation, NamesWhatIsWrong) {
  const auto named = [](const std::string& fields) {
    return "extractions { name: 'price' " + fields + " }";
  };
  const std::pair<std::string, std::string> cases[] = {
      {"content_selector: 'div[[cost'", R"(content-selector "div[[cost" is not valid)"},
      {"drop_selector: 'a,'", "expected a selector at the end"},
      {"drop_selector: '> a'", "expected a selector at \"> a\""},
      {"drop_selector: 'a)'", "expected a combinator or a comma"},
      {"drop_selector: '[a=1]'", "a value in quotes"},
      {"drop_selector: 'p::text'", "pseudo-element"},
      {"drop_selector: 'p:contains(a)'", ":contains() is not supported"},
      {"drop_selector: ':nth-child(n n)'", "a position such as"},
      {"drop_selector: '" + Repeated(":is(", 40) + "'", "nests over 32 deep"},
      {"drop_selector: '" + Repeated("a", 5000) + "'", "has over 4096 bytes"},
      {Repeated("drop_selector: 'a' ", 101), "the limit is 100"},
      {"extractions { css: 'a' }", "name of an extraction is empty"},
      {Repeated(named("css: 'a'"), 2), "two extractions are named \"price\""},
      {named(""), "extract \"price\": give exactly one"},
      {named("css: 'a' xpath: 'a'"), "give exactly one"},
      {named("regex: 'a' attribute: 'b'"), "attribute does not go with regex"},
      {named("regex: '(a'"), "missing )"},
      {named("xpath: '//a['"), "not an expression"},
      {named("xpath: 'count(//a'"), "expected \")\""},
      {named("xpath: '//a[ends-with(@b, \")\")]'"), "has no such function"},
      {named("xpath: '//a[contains(@b)]'"), "in contains(@b), the arguments"},
      {named("xpath: '//a[svg:b]'"), "namespace prefixes"},
      {named("xpath: '//a[$b]'"), "variables"},
  };
  for (const auto& [options, wanted] : cases) {
    const absl::Status status = ValidateSelectors(FromText<v1::CrawlOptions>(options));
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << options;
    EXPECT_THAT(std::string(status.message()), HasSubstr(wanted));
  }
  const std::string sound = "xpath: '(//a[b and (position() = last()-count(c))])[1]/child::text()'";
  EXPECT_EQ(ValidateSelectors(FromText<v1::CrawlOptions>(named(sound))), absl::OkStatus());
}

}  // namespace
}  // namespace parallax::extractor
