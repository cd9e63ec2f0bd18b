#include "extractor/content/writers/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <iterator>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"
#include "extractor/content/main_content.h"
#include "extractor/content/testing/read_content.h"
#include "extractor/html/stream/stream_source.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::MatchesRegex;

Selection All(const BlockModel& model) { return Selection(model.blocks.size(), true); }

std::string MarkdownOf(absl::string_view html) {
  const BlockModel model = ModelOf(html);
  return WriteMarkdown(model, All(model), TestBase()).text;
}

TEST(Markdown, KeepsHeadingsEmphasisLinksAndImages) {
  EXPECT_EQ(
      MarkdownOf("<h2>Care <a href='#care'>¶</a></h2><p>Use <b>cold </b>water, <i>not</i> "
                 "<a href='../soap?a=1&b=2#why'>hard <code>soap</code></a>.<br>Dry it."
                 "<p><img src=dry.png alt='A [dry] boot'><img src=dot.gif width=1>"),
      "## Care\n\nUse **cold** water, *not* [hard `soap`](https://shop.example/soap?a=1&b=2#why)."
      "  \nDry it.\n\n![A \\[dry\\] boot](https://shop.example/a/dry.png)");
}

TEST(Markdown, KeepsOnlyWebAndMailLinks) {
  EXPECT_EQ(MarkdownOf("<a href='mailto:a@b.example'>a</a> <a href='tel:1'>b</a> "
                       "<a href=' JavaScript:x()'>c</a><img src='data:image/png,x'>"),
            "[a](mailto:a@b.example) b c");
}

TEST(Markdown, EscapesOnlyWhatCouldBeMarkup) {
  EXPECT_EQ(MarkdownOf("<h2>No. #2 in C# #</h2><p>R&D at www.a.example &amp;lt; "
                       "<a href=/>https://www.b.example</a>"),
            "## No. #2 in C\\# \\#\n\nR&D at www\\.a.example \\&lt; "
            "[https://www.b.example](https://shop.example/)");
}

TEST(Markdown, SetsOffTermsAndDropsAHeadingsEditLink) {
  EXPECT_EQ(MarkdownOf("<h2>Care<span>[<a href=/e>edit</a>]</span></h2><dl><dt>Wax<dd>Seals."
                       "<dt class=sig>dry(<em>boot</em>)</dl><p class=admonition-title>Note"),
            "## Care\n\n**Wax**\n\nSeals.\n\n`dry(boot)`\n\n**Note**");
}

TEST(Markdown, NestsListsAndQuotes) {
  EXPECT_EQ(MarkdownOf("<ol start=9><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>"
                       "<blockquote><p>f<pre>g\n\n h</pre></blockquote>"),
            "9. a\n   - b\n   - c\n10. d\n\n    e\n\n> f\n>\n> ```\n> g\n>\n>  h\n> ```");
}

TEST(Markdown, FencesCodeWithItsLanguage) {
  EXPECT_EQ(MarkdownOf("<pre><code class='x language-c++'>a ``` b</code></pre>"),
            "````c++\na ``` b\n````");
  EXPECT_EQ(MarkdownOf("<div class=highlight-sh><pre><button>Copy</button>ls<br>pwd</pre></div>"),
            "```sh\nls\npwd\n```");
}

TEST(Markdown, PutsCellsInTheirColumns) {
  EXPECT_EQ(MarkdownOf("<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td><td>d|e<tr><td>f"),
            "| a |  | b |\n| --- | --- | --- |\n| c |  | d\\|e |\n|  | f |");
}

TEST(Markdown, WritesALayoutTableAsItsBlocks) {
  EXPECT_EQ(MarkdownOf("<table><tr><td><h1>a</h1><td>b<tr><td>c<td>d"), "# a\n\nb\n\nc\n\nd");
}

TEST(Markdown, TellsWhereEachBlockIs) {
  const BlockModel model = ModelOf("<h2>a*</h2><ul><li>b</ul><pre>c</pre>");
  const Markdown markdown = WriteMarkdown(model, All(model), TestBase());
  std::vector<std::string> blocks;
  blocks.reserve(markdown.blocks.size());
  for (const MarkdownBlock& block : markdown.blocks) {
    blocks.push_back(markdown.text.substr(block.begin, block.end - block.begin));
  }
  EXPECT_THAT(blocks, ElementsAre("## a\\*", "- b", "```\nc\n```"));
  EXPECT_EQ(markdown.blocks[0].heading, "a*");
  EXPECT_EQ(markdown.blocks[0].level, 2);
}

TEST(Markdown, GrowsInProportionToDeepListsAndHugeTables) {
  for (const std::string& html :
       {Repeated("<ul><li>item", 500), "<table>" + Repeated("<tr><td>a<td>b", 20000),
        "<table>" + Repeated("<tr><td colspan=9999 rowspan=9999>a<td>b", 2000)}) {
    const std::string markdown = MarkdownOf(html);
    EXPECT_GT(markdown.size(), html.size() / 20);
    EXPECT_LT(markdown.size(), 3 * html.size());
  }
}

// What GitHub's parser makes of some Markdown.
struct Rendered {
  explicit Rendered(const std::string& markdown) {
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser* parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    for (const char* name : {"table", "strikethrough", "tasklist"}) {
      cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser, markdown.data(), markdown.size());
    cmark_node* root = cmark_parser_finish(parser);
    cmark_iter* nodes = cmark_iter_new(root);
    while (cmark_iter_next(nodes) != CMARK_EVENT_DONE) {
      cmark_node* node = cmark_iter_get_node(nodes);
      Read(node);
      if (cmark_node_get_type(node) == CMARK_NODE_IMAGE) {
        cmark_iter_reset(nodes, node, CMARK_EVENT_EXIT);
      }
    }
    cmark_iter_free(nodes);
    cmark_node_free(root);
    cmark_parser_free(parser);
  }

  void Read(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    has_html |= type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE;
    if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
      urls.emplace_back(cmark_node_get_url(node));
    }
    const bool is_block = (type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK;
    if (is_block || type == CMARK_NODE_LINEBREAK) text += ' ';
    if (const char* literal = cmark_node_get_literal(node)) text += literal;
  }

  std::string text;
  std::vector<std::string> urls;
  bool has_html = false;
};

std::string RandomPage(std::mt19937& random) {
  static constexpr const char* kTexts[] = {
      "a",    "word ",     " ",    "\n",    "\t",   "é",         "&nbsp;",
      "“",    "*",         "**",   "_",     "`",    "```",       "~~",
      "#",    "# ",        "1",    "1. ",   ")",    ".",         "-",
      "- ",   "---",       "+ ",   "=",     ":",    "|",         "\\",
      "!",    "[",         "]",    "]:",    "(",    "[x] ",      "^",
      "&gt;", "&lt;b&gt;", "&lt;", "&amp;", "amp;", "&amp;#35;", "http://x.example",
      "&#13;"};
  static constexpr const char* kTags[] = {"<p>",
                                          "</p>",
                                          "<div>",
                                          "</div>",
                                          "<br>",
                                          "<h2>",
                                          "</h2>",
                                          "<ul><li>",
                                          "<ol start=7><li>",
                                          "<li>",
                                          "</ul>",
                                          "</ol>",
                                          "<blockquote>",
                                          "</blockquote>",
                                          "<pre>",
                                          "</pre>",
                                          "<b>",
                                          "</b>",
                                          "<i>",
                                          "</i>",
                                          "<code>",
                                          "</code>",
                                          "<table><tr><th>",
                                          "<td>",
                                          "<td colspan=2>",
                                          "<tr><td>",
                                          "</table>",
                                          "<a href='/x(|) y#`&amp;lt;\\'>",
                                          "<a href=#top>",
                                          "<a href='javascript:x'>",
                                          "<a href='mailto:a b>'>",
                                          "</a>",
                                          "<img src=i.png alt='^*]`\\'>",
                                          "<span class=sr-only>",
                                          "</span>",
                                          "<body class=footer>",
                                          "<nav>",
                                          "</nav>"};
  std::string html = "<!DOCTYPE html><body>";
  for (auto parts = random() % 60; parts > 0; --parts) {
    html += random() % 5 < 3 ? kTexts[random() % std::size(kTexts)]
                             : kTags[random() % std::size(kTags)];
  }
  return html;
}

TEST(Markdown, OfARandomPageRendersToItsMainTextWithoutHtml) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string html = RandomPage(random);
    const MainContent content(ModelOf(html));
    const std::string markdown = content.AsMarkdown(TestBase()).text;
    SCOPED_TRACE(absl::StrCat(html, "\nas\n", markdown));
    const Rendered rendered(markdown);
    ASSERT_EQ(base::CollapseWhitespace(rendered.text), base::CollapseWhitespace(content.AsText()));
    ASSERT_FALSE(rendered.has_html);
    ASSERT_THAT(rendered.urls, Each(MatchesRegex("(https|mailto):.*")));
  }
}

TEST(Markdown, OfARandomPageIsTheSameFromBothParsers) {
  std::mt19937 random(2);
  int compared = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string html = RandomPage(random);
    const auto reader = StreamInto<ContentReader>(html);
    if (reader == nullptr) continue;
    ++compared;
    const BlockModel model = std::move(*reader).Finish();
    ASSERT_EQ(WriteMarkdown(model, All(model), TestBase()).text, MarkdownOf(html)) << html;
  }
  EXPECT_GT(compared, 300);
}

}  // namespace
}  // namespace parallax::extractor
