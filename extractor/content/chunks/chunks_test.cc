#include "extractor/content/chunks/chunks.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <cstdint>
#include <iterator>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text/utf8.h"
#include "extractor/content/chunks/piece_packer.h"
#include "extractor/content/testing/read_content.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using ::testing::ElementsAre;

struct Chunked {
  Chunked(absl::string_view html, size_t size) {
    const BlockModel model = ModelOf(html);
    markdown = WriteMarkdown(model, Selection(model.blocks.size(), true), TestBase());
    internal::Content content;
    is_whole = AddChunks(markdown, size, content);
    for (const internal::Content::Chunk& chunk : content.chunks()) {
      texts.push_back(chunk.has_own_text() ? chunk.own_text()
                                           : markdown.text.substr(chunk.begin(), chunk.size()));
      digests.push_back(chunk.digest());
      trails.push_back(absl::StrJoin(chunk.headings(), "/", [&](std::string* out, int heading) {
        *out += content.headings(heading);
      }));
    }
  }

  Markdown markdown;
  bool is_whole = false;
  std::vector<std::string> texts;
  std::vector<uint64_t> digests;
  std::vector<std::string> trails;
};

TEST(Chunks, AreCutAtHeadingsAndNameThoseAboveThem) {
  const Chunked page("<p>a<h1>B*</h1><h3>C</h3><p>d<p>e<h2>F</h2><p>g", 100);
  EXPECT_THAT(page.texts, ElementsAre("a", "# B\\*", "### C\n\nd\n\ne", "## F\n\ng"));
  EXPECT_THAT(page.trails, ElementsAre("", "B*", "B*/C", "B*/F"));
}

TEST(Chunks, AreCutBetweenBlocksAndCountCharactersNotBytes) {
  EXPECT_THAT(Chunked("<p>ééé<p>ééé<p>ééé", 8).texts, ElementsAre("ééé\n\nééé", "ééé"));
}

TEST(Chunks, ALongBlockIsCutAtLinesThenSentencesThenAnywhere) {
  EXPECT_THAT(Chunked("<p>Aa. Bb<br>Cc dd. Ee ff. Gg hh ii jj kk abcdefghijklm", 10).texts,
              ElementsAre("Aa. Bb", "Cc dd.", "Ee ff. Gg", "hh ii jj", "kk abcdefg", "hijklm"));
  EXPECT_THAT(Chunked("<p>一二三。四五六。", 5).texts, ElementsAre("一二三。", "四五六。"));
}

TEST(Chunks, AHeadingStaysWithTheStartOfALongBlockIfASentenceFits) {
  EXPECT_THAT(Chunked("<h1>H</h1><p>Aa bb. Cc dd ee.", 12).texts,
              ElementsAre("# H\n\nAa bb.", "Cc dd ee."));
  EXPECT_THAT(Chunked("<h1>H</h1><p>Cc dd ee. Aa bb.", 12).texts,
              ElementsAre("# H", "Cc dd ee.", "Aa bb."));
}

TEST(Chunks, ACutMakesNoMarkupAndSparesLinksThatFit) {
  EXPECT_THAT(Chunked("<p>Aa bb cc. # 1 is it. 2) is not.", 12).texts,
              ElementsAre("Aa bb cc.", "\\# 1 is it.", "2\\) is not."));
  EXPECT_THAT(Chunked("<p>Please see <a href=/>Dr. Who</a>", 32).texts,
              ElementsAre("Please see", "[Dr. Who](https://shop.example/)"));
}

TEST(Chunks, LongCodeIsFencedAnew) {
  EXPECT_THAT(Chunked("<ul><li><pre class=language-c>one\n  two\nabcdefghijkl</pre>", 19).texts,
              ElementsAre("```c\none\n  two\n```", "```c\nabcdefghij\n```", "```c\nkl\n```"));
}

TEST(Chunks, ACutTableRepeatsItsHeaderAndAWideRowKeepsItsColumns) {
  const std::string header = "| A | B |\n| --- | --- |\n";
  EXPECT_THAT(
      Chunked("<table><tr><th>A<th>B<tr><td>a<td>b<tr><td>c<td>d<tr><td>e<td>Aa bb. Cc dd ee.", 43)
          .texts,
      ElementsAre(header + "| a | b |\n| c | d |", header + "| e | Aa bb. |",
                  header + "| | Cc dd ee. |"));
}

TEST(Chunks, OneThatStartsDeepInAListIsNoIndentedCode) {
  EXPECT_THAT(
      Chunked("<ul><li>aaaaaaaaaa<ul><li>bbbbbbbbbb<ul><li>c<ul><li>d</ul></ul><li>e", 30).texts,
      ElementsAre("- aaaaaaaaaa\n  - bbbbbbbbbb", "- c\n  - d\n- e"));
}

TEST(Chunks, DigestsFollowHeadingsAndTextButNotPositions) {
  const Chunked page("<h1>A</h1><h2>B</h2>b<h2>C</h2>c", 100);
  const Chunked inserted("<h1>A</h1><h2>New</h2>n<h2>B</h2>b<h2>C</h2>edited", 100);
  EXPECT_EQ(inserted.digests[2], page.digests[1]);
  EXPECT_NE(inserted.digests[3], page.digests[2]);
  EXPECT_NE(Chunked("<h1>Z</h1><h2>B</h2>b", 100).digests[1], page.digests[1]);
}

TEST(Chunks, APageHasOnlySoMany) {
  EXPECT_TRUE(Chunked(Repeated("a", kMaxChunks), 1).is_whole);
  const Chunked page(Repeated("a", kMaxChunks + 1), 1);
  EXPECT_FALSE(page.is_whole);
  EXPECT_EQ(std::set(page.digests.begin(), page.digests.end()).size(), kMaxChunks);
}

std::string RandomPage(std::mt19937& random) {
  constexpr const char* kParts[] = {"<p>",
                                    "<br>",
                                    "<h1>",
                                    "</h1>",
                                    "<h3>",
                                    "</h3>",
                                    "<ul><li>",
                                    "<ol start=9><li>",
                                    "<li>",
                                    "</ul>",
                                    "<blockquote>",
                                    "</blockquote>",
                                    "<pre>",
                                    "</pre>",
                                    "<table><tr><th>",
                                    "<td>",
                                    "<tr><td>",
                                    "</table>",
                                    "<code>",
                                    "</code>",
                                    "<b>",
                                    "</b>",
                                    "<a href='/x?a[]=(1)'>",
                                    "</a>",
                                    "<img src=i alt='&lt;i>'>",
                                    "\n",
                                    " ",
                                    " ",
                                    ". ",
                                    "# ",
                                    "1. ",
                                    "- ",
                                    "`",
                                    "```",
                                    "\\",
                                    "|",
                                    "[",
                                    "&lt;b>",
                                    "&lt;!--",
                                    "é",
                                    "語。",
                                    "😀",
                                    "word ",
                                    "Some more words. ",
                                    "Überlangeswortohneende"};
  std::string html;
  for (size_t parts = random() % 150; parts > 0; --parts) {
    html += Repeated(kParts[random() % std::size(kParts)], random() % 20 == 0 ? 12 : 1);
  }
  return html;
}

bool HoldsHtml(const std::string& markdown) {
  cmark_gfm_core_extensions_ensure_registered();
  cmark_parser* parser = cmark_parser_new(CMARK_OPT_DEFAULT);
  cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser, markdown.data(), markdown.size());
  cmark_node* root = cmark_parser_finish(parser);
  cmark_iter* nodes = cmark_iter_new(root);
  bool found = false;
  while (cmark_iter_next(nodes) != CMARK_EVENT_DONE) {
    const cmark_node_type type = cmark_node_get_type(cmark_iter_get_node(nodes));
    found |= type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE;
  }
  cmark_iter_free(nodes);
  cmark_node_free(root);
  cmark_parser_free(parser);
  return found;
}

// Whether `chunks` has all the letters of `markdown` in order, among those that it repeats.
bool KeepsLetters(absl::string_view markdown, absl::string_view chunks) {
  size_t at = 0;
  for (const char c : markdown) {
    if (absl::ascii_isascii(c) && !absl::ascii_isalpha(c)) continue;
    at = chunks.find(c, at);
    if (at++ == absl::string_view::npos) return false;
  }
  return true;
}

TEST(Chunks, OfRandomPagesAreBoundedDistinctCompleteAndFreeOfHtml) {
  for (uint32_t seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    const std::string html = RandomPage(random);
    const size_t size = 1 + random() % (seed % 2 == 0 ? 30 : 300);
    SCOPED_TRACE(absl::StrCat("size ", size, ": ", html));
    const Chunked page(html, size);
    for (const std::string& text : page.texts) {
      ASSERT_FALSE(text.empty());
      ASSERT_TRUE(base::IsValidUtf8(text)) << text;
      ASSERT_LE(CountCharacters(text), size) << text;
      ASSERT_FALSE(HoldsHtml(text)) << text;
    }
    ASSERT_EQ(std::set(page.digests.begin(), page.digests.end()).size(), page.texts.size());
    ASSERT_TRUE(KeepsLetters(page.markdown.text, absl::StrJoin(page.texts, "")));
  }
}

}  // namespace
}  // namespace parallax::extractor
