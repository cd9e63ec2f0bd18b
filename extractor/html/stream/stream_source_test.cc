#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "extractor/html/byte_search.h"
#include "extractor/testing/parser_comparison.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using Choices = std::vector<std::string>;

Choices Split(absl::string_view list, char separator) { return absl::StrSplit(list, separator); }

const Choices kNames = Split(
    "a a a b i p p div div span li ul ol dd dt dl h1 h1 h2 table table tr td td th tbody thead "
    "tfoot caption col colgroup form select option optgroup button nav main header footer section "
    "article aside dialog search hgroup html head body title meta link base script style noscript "
    "template textarea iframe noembed noframes pre listing br hr img input area embed source wbr "
    "object marquee applet svg math g path desc foreignObject mi mtext annotation-xml x-a x-b font "
    "nobr em code ruby rt rp rb address center details summary fieldset figure figcaption menu dir "
    "blockquote label video canvas keygen param track basefont bgsound image xmp plaintext "
    "frameset "
    "frame menuitem isindex slot sub big s small strike strong tt u A DIV Table SVG",
    ' ');
const Choices kAttributes = Split(
    " href=/x| href=\"/y?a=1&copy=2&amp;b&lt\"| HREF='z#f'| href| href=| rel=canonical href=c|"
    " rel='nofollow  UGC'| role=navigation| role=main| role=dialog| alt='an &quot;image\r\n'|"
    " name=description content=\"d &notit; &#x41\"| name=robots content=no\x01index| type=hidden|"
    " type=application/ld+json| onclick=\"location='/x'\"| src=http://h.example/s| class=c|"
    " hidden| id=S:2| id=\"i\"| class=\"c d\"| data-a=\"&amp;\"| href=\"/q\"|"
    " hidden id=S:1| shadowrootmode=open| xlink:href=/l| color=red| encoding=text/html| href = q/|"
    " hreflang=de rel=alternate href=/de|/| /| =a| a='b'href=\"/t\"| \"|\r\n",
    '|');
const Choices kTexts = Split(
    "one|two |three| four | |\n|\r\n|\r|\t|\f|&amp;|&lt|&notit;|&notin;|&nosuch;|&#10;|&#13;|&#32;|"
    "&#0;|&#x80;|&#xD800;|&#1114112;|&#99999999999;|&#xfffffff;|&#|&#x|&|&NotEqualTilde;|<|< |<3|>|"
    "é|\u00A0|\u0085|\uFDD0|\uFFFF|\U0001FFFE|\U0001F600|\x7F|\x0B|<!--c-->|<!-->|<!--|-->|--!>|"
    "<?x?>|</ >|</>|<![CDATA[x]]>|<!doctype html>|{\"@type\":\"A\"}|<script|</script|-|]]>",
    '|');
const Choices kOpenings = Split(
    "||<!doctype html>|<!DOCTYPE html><html><head></head><body>|<body>|<h1>|<a href=/o>|"
    "<table><tr><td>|<!DOCTYPE HTML PUBLIC \"-//W3C//DTD HTML 4.01 Transitional//EN\">",
    '|');

// Random markup. Each page draws on a few names, so that their tags meet often.
class TagSoup {
 public:
  explicit TagSoup(unsigned seed) : random_(seed) {}

  Choices NextPage() {
    names_.clear();
    for (size_t n = 2 + Below(8); n > 0; --n) names_.push_back(Pick(kNames));
    Choices pieces = {Pick(kOpenings)};
    for (size_t n = 1 + Below(12); n > 0; --n) AddNode(0, pieces);
    for (size_t n = Below(3); n > 0; --n) Mutate(pieces[Below(pieces.size())], pieces);
    pieces.emplace_back("end<meta name=robots content=last>");
    if (Below(4) == 0) pieces.resize(1 + Below(pieces.size()));
    return pieces;
  }

 private:
  size_t Below(size_t limit) { return random_() % limit; }
  const std::string& Pick(const Choices& choices) { return choices[Below(choices.size())]; }

  void AddNode(int depth, Choices& pieces) {
    const size_t shape = Below(10);
    if (shape < 3) return pieces.push_back(shape == 0 ? "w" : Pick(kTexts));
    const std::string name = Pick(names_);
    if (shape == 3) return pieces.push_back(absl::StrCat("</", name, ">"));
    std::string tag = absl::StrCat("<", name, name == "a" ? " href=/" + Pick(kNames) : "");
    while (Below(3) == 0) tag += Pick(kAttributes);
    pieces.push_back(tag + ">");
    if (shape < 6 || depth == 3) return;
    if (name == "table") pieces.emplace_back("<td>");
    for (size_t n = Below(4); n > 0; --n) AddNode(depth + 1, pieces);
    pieces.push_back(absl::StrCat("</", name, ">"));
  }

  void Mutate(std::string& piece, Choices& pieces) {
    const size_t at = Below(piece.size() + 1);
    const size_t kind = Below(4);
    if (kind == 0) piece.erase(at, 1);
    if (kind == 1) piece.insert(at, Below(20) == 0 ? std::string(1, '\0') : Pick(kTexts));
    if (kind > 1) piece.swap(pieces[Below(pieces.size())]);
  }

  std::mt19937 random_;
  Choices names_;
};

std::string Joined(const Choices& pieces) {
  std::string html;
  for (const std::string& piece : pieces) html += piece;
  return html;
}

// Drops the pieces without which the routes still differ.
std::string Shrunk(Choices pieces) {
  for (size_t i = 0; i < 3 * pieces.size(); ++i) {
    std::string dropped;
    dropped.swap(pieces[i % pieces.size()]);
    if (CompareParsers(Joined(pieces)).difference.empty()) dropped.swap(pieces[i % pieces.size()]);
  }
  return Joined(pieces);
}

std::string Repeated(absl::string_view piece, int times) {
  return Joined(Choices(times, std::string(piece)));
}

// For a longer search: --test_arg=--gtest_shuffle --test_arg=--gtest_repeat=100
TEST(StreamSource, AgreesWithGumboOnTagSoup) {
  constexpr int kPages = 20000;
  TagSoup soup(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1);
  int streamed = 0;
  for (int i = 0, failures = 0; i < kPages && failures < 12; ++i) {
    const Choices pieces = soup.NextPage();
    const ParserComparison comparison = CompareParsers(Joined(pieces));
    streamed += comparison.was_streamed ? 1 : 0;
    if (comparison.difference.empty()) continue;
    const std::string html = Shrunk(pieces);
    ADD_FAILURE() << "on " << absl::CEscape(html) << "\n" << CompareParsers(html).difference;
    ++failures;
  }
  EXPECT_GT(streamed, kPages / 3);
}

TEST(StreamSource, ReadsEverydayMarkupItself) {
  for (const char* html : {
           "",
           "<title>a &amp; b</title><p>one<p>two<ul><li>x<li><a href=/y>y</ul>z",
           "<head><noscript><img src=p></noscript><div></div><link rel=canonical href=/></head>",
           "<table><col><tr><td>a<td><b>b<tr><th>c</table>d",
           "<p>a<body dir=rtl class=c>b",
           "<p>a<body onload=f()>b<html lang=de>",
           "<body hidden>a<body id=S:1>b<body id=other>",
           "<template><body id=a></template><a href=#a>a</a>",
           "<p>a<table><td>quirks</table>b",
           "<svg><title>t</title><a href=/s><path/>s</a></svg><math><mi>x</mi></math>",
           "<form><div><select><option>a<optgroup><option>b</select></form>c</div>d",
           "<template><a href=/t>t</a></template><pre>\r\na\x01\u0085</pre>",
       }) {
    const ParserComparison comparison = CompareParsers(html);
    EXPECT_TRUE(comparison.was_streamed) << html;
    EXPECT_EQ(comparison.difference, "") << html;
  }
}

TEST(StreamSource, LeavesRepairsToGumbo) {
  for (const std::string& html : Choices{
           "<table>fostered<tr><td>a</table>",
           "<a href=/x><p>adopted</a>b",
           "<frameset><frame src=a></frameset>",
           "<div><template shadowrootmode=open><slot></slot></template>a</div>",
           "a<body id=a><body lang=de><body onload=f()>",
           "<svg><p>a",
           std::string("a\0b", 3),
           Repeated("<div>", 600),
           Repeated("<h1>a</h2>", 600),
       }) {
    EXPECT_FALSE(CompareParsers(html).was_streamed) << html;
  }
}

TEST(ByteSearch, EveryWidthFindsEveryByteAtEveryPlace) {
  for (const VectorWidth width : {VectorWidth::kNone, VectorWidth::kSse2, WidestVectors()}) {
    for (int byte = 0; byte < 256; ++byte) {
      const bool is_markup = byte == '<' || byte == '&' || byte == '\r';
      const bool is_unusual = (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') ||
                              byte == 0x7F || byte == 0xC2 || byte >= 0xEF;
      for (size_t place = 0; place < 70; ++place) {
        std::string text(70, 'a');
        text[place] = static_cast<char>(byte);
        const char* const end = text.data() + text.size();
        ASSERT_EQ(FindAnyOf(text.data(), end, '<', '&', '\r', width),
                  is_markup ? &text[place] : end);
        ASSERT_EQ(FindUnusualByte(text.data(), end, width), is_unusual ? &text[place] : end);
      }
    }
  }
}

}  // namespace
}  // namespace parallax::extractor
