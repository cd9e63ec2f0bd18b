#include "extractor/content/main_content.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "extractor/content/testing/read_content.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kWax[] =
    "Brush off the mud once it has dried, and work the wax into the seams with a finger. A boot "
    "that "
    "is waxed each month keeps the water out for years, and its leather does not crack.";
constexpr char kDry[] =
    "Never dry a boot by the stove, since the heat shrinks the leather and loosens the glue. Stuff "
    "it "
    "with paper, change that twice, and leave it in a draught for a day or two.";
constexpr char kLinks[] = "<a href=/t>Tents</a> <a href=/s>Stoves</a> <a href=/m>Maps</a>";

std::string TextOf(absl::string_view html, ContentMarks marks = {}) {
  return MainContent(ModelOf(html, std::move(marks))).AsText();
}

std::string Story(absl::string_view inset = "") {
  return absl::StrCat("<h1>Boot care</h1><p>", kWax, "</p>", inset, "<p>", kDry, "</p>");
}

std::string StoryText() { return absl::StrCat("Boot care\n", kWax, "\n", kDry); }

// `content` amid so much layout that the trained model chooses.
std::string OnElaborateSite(absl::string_view content) {
  std::string boxes;
  for (char name = 'a'; name <= 't'; ++name) {
    absl::StrAppend(&boxes, "<div class=", std::string(2, name), ">", kLinks, "</div>");
  }
  return absl::StrCat("<meta property=og:type content=article><div>", boxes, "</div><div><article>",
                      content, "</article></div><div>", boxes, "</div>");
}

TEST(MainText, IsOneBlockToALineAndCodeKeepsItsOwn) {
  EXPECT_EQ(TextOf("<p> a\n <b>b</b>c</p><p>&nbsp;</p><pre>\n\n  d\n\n<i>e</i>\n</pre>"
                   "<table><tr><th>f<th>g<tr><td>h<br>i<td>j</table>"),
            "a bc\n  d\n\ne\nf\tg\nh i\tj");
}

TEST(MainText, LeavesOutFurnitureOnEitherSide) {
  for (const std::string& furniture : {
           absl::StrCat("<nav>", kLinks, "</nav>"),
           absl::StrCat("<div>", kLinks, "</div>"),
           absl::StrCat("<ul class=mainMenu><li>", kLinks, "</ul>"),
           absl::StrCat("<div class=share-bar>Pass it on: ", kLinks, "</div>"),
           absl::StrCat("<div><h3>You might also like</h3><p>", kLinks, "</div>"),
           absl::StrCat("<div class=related><h3>Elsewhere</h3><p>", kLinks, "</div>"),
           absl::StrCat("<footer>", kLinks, " Open on weekdays.</footer>"),
           std::string("<div role=dialog><h2>Your choice</h2><p>We measure visits.</div>"),
           std::string("<div id=cookie-bar>This site uses cookies. <button>OK</button></div>"),
           std::string("<div>© Ridge Outfitters</div>"),
       }) {
    EXPECT_EQ(TextOf(absl::StrCat(furniture, "<div>", Story(), "</div>", furniture)), StoryText());
    EXPECT_EQ(TextOf(absl::StrCat(furniture, Story(), furniture)), StoryText());
    EXPECT_EQ(TextOf(absl::StrCat(furniture, "<p>Boots</p>", furniture)), "Boots") << furniture;
    EXPECT_EQ(TextOf(OnElaborateSite(Story()) + furniture), StoryText());
  }
}

TEST(MainText, KeepsAnArticlesOwnAsideButNoSidebar) {
  const std::string story = Story("<aside><p>Wax burns, so keep it from flames.</p></aside>");
  const std::string sidebar = "<aside><p>We have sold boots since 1950.</p></aside>";
  for (const std::string& html :
       {absl::StrCat("<article>", story, "</article>", sidebar), OnElaborateSite(story)}) {
    EXPECT_EQ(TextOf(html),
              absl::StrCat("Boot care\n", kWax, "\nWax burns, so keep it from flames.\n", kDry));
  }
}

TEST(MainText, OfAnArticleHasItsTitleOnceAndNoCommentsWhereverItSaysThatItIsOne) {
  const std::string html = OnElaborateSite(absl::StrCat(
      "<div>Boot care</div>", Story(), "<div class=comments><p>Agreed. ", kDry, "</div>"));
  EXPECT_EQ(TextOf(html), StoryText());
  EXPECT_EQ(TextOf(absl::StrReplaceAll(
                html, {{"<meta property=og:type content=article>",
                        R"(<script type=application/ld+json>{"@type": "NewsArticle"}</script>)"}})),
            StoryText());
}

TEST(MainText, OfAnArticleEndsWithItsOwnWords) {
  EXPECT_EQ(
      TextOf(OnElaborateSite(Story() + "<h2>Elsewhere</h2><p>Try these:<p><a href=/w>How to "
                                       "wax a tent, and why the seams leak all the same</a>")),
      StoryText());
}

TEST(MainText, SurvivesAWrapperAroundTheWholePage) {
  for (const char* wrapper : {"<header>", "<nav>", "<form>", "<div class='menu cookie-page'>"}) {
    EXPECT_EQ(TextOf(absl::StrCat(wrapper, "<nav>", kLinks, "</nav>", Story())), StoryText());
    EXPECT_EQ(TextOf(absl::StrCat(wrapper, "<nav>", kLinks, "</nav><p>", kWax)), kWax);
  }
}

TEST(MainText, DropsAnArticlesCommentsButNotAThreadsPosts) {
  const std::string comments = absl::StrCat(
      "<div id=comments>",
      Repeated(absl::StrCat("<div class=comment><p>Agreed. ", kDry, "</div>"), 3), "</div>");
  EXPECT_EQ(TextOf(absl::StrCat("<article>", Story(), "</article>", comments)), StoryText());
  EXPECT_THAT(TextOf(OnElaborateSite(Story() + comments)), Not(HasSubstr("Agreed")));
  EXPECT_THAT(TextOf("<h1>How to dry boots?</h1>" + comments), HasSubstr("Agreed"));
  EXPECT_THAT(TextOf("<div class=thread>" + Story() + comments), HasSubstr("Agreed"));
}

TEST(MainText, KeepsAManualsListsOfLinksAndItsSectionsWhateverTheirSubject) {
  const std::string manual =
      "<section><h1>Reference</h1><section id=comments><h2>Comments</h2><pre># a</pre></section>"
      "<section id=sharing-cookies><h2>Related modules</h2><ul><li><a href=a>http</a>"
      "<li><a href=b>urllib</a></ul></section></section>";
  const std::string text = "Reference\nComments\n# a\nRelated modules\nhttp\nurllib";
  EXPECT_EQ(TextOf(manual), text);
  EXPECT_EQ(TextOf(absl::StrCat("<div>", kLinks, "</div><div role=main>", manual)), text);
}

TEST(MainText, OfAPageWithOnlyFurnitureIsThatFurniture) {
  for (const char* html : {"<main></main><footer>Shut</footer>", "<dialog>Shut</dialog>",
                           "<nav><a href=/>Shut</a></nav>", "<select><option>Shut</select>",
                           "<span class=sr-only>Shut</span>"}) {
    EXPECT_EQ(TextOf(html), "Shut") << html;
  }
  EXPECT_TRUE(
      MainContent(ModelOf("<nav><a href=/>Home</a></nav><div id=app></div>")).is_stand_in());
  EXPECT_FALSE(MainContent(ModelOf("<p>Boots</p>")).is_stand_in());
}

TEST(MainText, ComesFromNoscriptOnlyIfThatHoldsThePage) {
  const std::string copy = absl::StrCat("<noscript>", Story(), Story(), "</noscript>");
  EXPECT_THAT(TextOf("<p>Loading</p>" + copy), HasSubstr(kWax));
  EXPECT_EQ(TextOf("<p>Loading</p><noscript>Turn on scripts.</noscript>"), "Loading");
  EXPECT_EQ(TextOf(Story() + copy), StoryText());
}

TEST(MainText, FollowsMarks) {
  // <html>, <head> and <body> are the elements 0 to 2.
  const std::string html = "<p>a <b>b</b></p><footer>c <i>d</i></footer><hr>";
  EXPECT_EQ(TextOf(html, {.content = {4, 5}, .dropped = {6}}), "b\nc");
  EXPECT_EQ(TextOf(html, {.dropped = {4}}), "a");
  EXPECT_EQ(TextOf(html, {.content = {7}}), "a b");
}

}  // namespace
}  // namespace parallax::extractor
