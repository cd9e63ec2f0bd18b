#include "extractor/facts/template_id.h"

#include <cstdint>
#include <string>

#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

uint64_t IdOf(const std::string& html, const std::string& url = "https://shop.example/a") {
  return TemplateIdOf(web::Url::Parse(url).value(), html, /*is_xhtml=*/false).value();
}

TEST(TemplateId, TextDataAndRepeatsMakeNoDifference) {
  EXPECT_EQ(IdOf("<article class='post-1 soup'><p>Leek</p></article><div class=card></div>"
                 "<script>show({id: 1, name: 'Leek'})</script>"),
            IdOf("<article class='post-22 bread'><h2>Rye</h2><ul><li>Flour</ul></article>"
                 "<div class=card></div><div class=card></div><script type=application/json>{a}"
                 "</script><script>show({name: \"Baker's \\\"rye\\\"\", id: 22})</script>"));
}

TEST(TemplateId, AScriptIsKnownByItsResolvedUrl) {
  const uint64_t id = IdOf("<script src=app.js></script>");
  EXPECT_EQ(IdOf("<script src=../app.js></script>", "https://shop.example/deep/b"), id);
  EXPECT_NE(IdOf("<script src=app.js></script>", "https://shop.example/deep/b"), id);
}

TEST(TemplateId, OtherCodeIsAnotherTemplate) {
  EXPECT_NE(IdOf("<script>hidden = true</script>"), IdOf("<script>hidden = false</script>"));
}

TEST(TemplateId, OtherStructureIsAnotherTemplate) {
  const std::string deep = "<div><div><div><div><div>";
  EXPECT_NE(IdOf("<div id=product>Pot</div>"), IdOf("<div id=recipe>Soup</div>"));
  EXPECT_NE(IdOf(deep + "<main><div class=list>A</div>"),
            IdOf(deep + "<main><div class=item>A</div>"));
  EXPECT_NE(IdOf(deep + "<div id=reviews></div>"), IdOf(deep + "<div id=reviews>Good</div>"));
  EXPECT_NE(IdOf(deep + "<price-box></price-box>"), IdOf(deep));
}

TEST(TemplateId, BothParsersGiveTheSame) {
  const std::string html =
      "<html><body><main><div class=a>A</div></main><script>go()</script></body></html>";
  const web::Url url = web::Url::Parse("https://shop.example/").value();
  EXPECT_EQ(TemplateIdOf(url, html, /*is_xhtml=*/true).value(), IdOf(html));
}

}  // namespace
}  // namespace parallax::extractor
