#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "gtest/gtest.h"
#include "web/markup/css_resources.h"
#include "web/markup/resource_list.h"
#include "web/markup/srcset.h"

namespace parallax::web {
namespace {

constexpr absl::string_view kFolder = "https://shop.example/css/";

bool Resolve(const ResourceList& list, NamedResources& resolved) {
  const Url base = *Url::Parse(absl::StrCat(kFolder, "site.css"));
  return list.Resolve([&](absl::string_view written) { return base.Resolve(written); }, base.href(),
                      resolved);
}

// Each URL after the first letter of its kind, and its choice if it has one.
std::string NamedIn(absl::string_view css) {
  ResourceList list;
  AddCssResources(css, list);
  NamedResources resolved;
  EXPECT_TRUE(Resolve(list, resolved));
  return absl::StrJoin(resolved, " ", [](std::string* out, const v1::NamedResource& resource) {
    const std::string& kind = v1::ResourceKind_Name(resource.kind());
    absl::StrAppend(out, absl::StripPrefix(kind, "RESOURCE_KIND_").substr(0, 1),
                    resource.choice() == 0 ? "" : absl::StrCat(resource.choice()), ":",
                    absl::StripPrefix(resource.url(), kFolder));
  });
}

TEST(CssResources, AreWhatABrowserWouldLoad) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a{b:url(a.png),URL( 'b c.png' ),url(\"c(1).png\")}", "I:a.png I:b%20c.png I:c(1).png"},
      {"@import 'a.css';@IMPORT url(b.css) supports(font:'x');@import\"c.css\"",
       "S:a.css S:b.css S:c.css"},
      {"@font-face{font-family:'A';src:local('A'),url(a.woff2) format('woff2'),url(a.eot?#x)}"
       "@font-face{src:url(b.ttf)} p{b:url(c.png)}",
       "F1:a.woff2 F1:a.eot? F:b.ttf I:c.png"},
      {"@media print{@font-face{src:url(a.ttf)}p{b:url(b.png)}}", "F:a.ttf I:b.png"},
      {R"(a{b:url(a\).png);c:url(\62 .png);d:url(\e9.png)})", "I:a).png I:b.png I:%C3%A9.png"},
      {"a{b:url(a.png)}b{c:url(./a.png)}", "I:a.png"},
      {R"(.a\@b\'c{d:url(a.png)})", "I:a.png"},
      {"/* @import 'a.css'; url(b.png) */ a{content:'url(c.png)'}", ""},
      {"a{b:url(#id);c:url();d:url(data:image/png;base64,AA);e:url(site.css#x)}", ""},
      {"a{b:url(\"data:image/svg+xml,<svg fill='url(a.png)'/>\")}", ""},
      {"@namespace svg url(http://www.w3.org/2000/svg);@supports (b:url(a.png)){a{}}", ""},
      {"a{b:myurl(a.png);c:url(a b.png);d:url(cut.pn", ""},
  };
  for (const auto& [css, named] : cases) EXPECT_EQ(NamedIn(css), named) << css;
}

TEST(ResourceList, EndsAtItsLimit) {
  ResourceList list;
  for (int i = 0; i < 1000; ++i) {
    list.Add(absl::StrCat(std::string(1000, 'a'), i), v1::RESOURCE_KIND_IMAGE, v1::NAMED_BY_IMG);
  }
  NamedResources resolved;
  EXPECT_FALSE(Resolve(list, resolved));
  EXPECT_NEAR(resolved.size(), 500, 20);
}

TEST(Srcset, GivesTheCandidatesThatABrowserAccepts) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", ""},
      {"a 1x,b 1.5x , c .5x,", "a b c"},
      {"/w_80,q_9/a.png 80w,\n/b.png 160w 90h", "/w_80,q_9/a.png /b.png"},
      {"a, b 2x", "a b"},
      {"a 400w, b", "a b"},
      {"a 400w, b 2x", "a b invalid"},
      {"my photo.png 2x, b 3x", "b invalid"},
      {"a 400px, b 0w, c 1.5w, d -1x, e 2X, f 1x 2x, g 9h, h (1,2), i x", " invalid"},
  };
  for (const auto& [value, expected] : cases) {
    const Srcset srcset = ParseSrcset(value);
    EXPECT_EQ(absl::StrJoin(srcset.urls, " ") + (srcset.is_invalid ? " invalid" : ""), expected);
  }
}

TEST(Markup, AnyInputParses) {
  const std::vector<std::string> pieces = {
      "url(", ")",  "(", "'", "\"", "\\",   "/*", "*/", "{", "}",       ";",
      " ",    "\n", ",", "a", "2x", "\xFF", "d8", "00", "@", "@import", "@font-face"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (size_t n = random() % 20; n > 0; --n) text += pieces[random() % pieces.size()];
    for (const absl::string_view url : ParseSrcset(text).urls) EXPECT_FALSE(url.empty()) << text;
    // A comment that ends where it seems to hides all that is in it.
    if (text.find("*/") == std::string::npos) EXPECT_EQ(NamedIn("/* " + text + " */"), "") << text;
    for (const char c : NamedIn(text)) EXPECT_TRUE(c >= ' ' && c <= '~') << text;
  }
}

}  // namespace
}  // namespace parallax::web
