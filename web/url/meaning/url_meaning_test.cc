#include <iterator>
#include <random>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "web/url/comparison_key.h"
#include "web/url/meaning/date_pattern.h"
#include "web/url/meaning/sign_out.h"
#include "web/url/origin_mapping.h"

namespace parallax::web {
namespace {

std::string At(absl::string_view path) { return absl::StrCat("https://shop.test", path); }

TEST(ComparisonKey, EquatesOnlyEquivalentEscapes) {
  EXPECT_EQ(ComparisonKey(At("/caf%c3%a9/%7estaff?%41=%2f")), At("/caf%C3%A9/~staff?A=%2F"));
  for (const char* path : {"/a%2Fb", "/100%", "/%zz", "/a?", "/A?b=%26&&c"}) {
    EXPECT_EQ(ComparisonKey(At(path)), At(path));
  }
}

TEST(ComparisonKey, LeavesOutOnlyWhatIsSurelyANonce) {
  EXPECT_EQ(ComparisonKey(At("/cart?add=7&_wpnonce=3f9a1c07be&x")), At("/cart?add=7&x"));
  EXPECT_EQ(ComparisonKey(At("/vote?csrf_token=c41d88e2a5")), At("/vote"));
  for (const char* path : {"/tx?nonce=42", "/a?csrf=how-it-works", "/share?token=3f9a1c07be",
                           "/a?annonce=2030123456", "/a?form_key=3f9a1c07be"}) {
    EXPECT_EQ(ComparisonKey(At(path)), At(path));
  }
}

TEST(WithoutSessionId, KeepsTheRestOfTheUrl) {
  EXPECT_EQ(WithoutSessionId(At("/a;v=2;JSESSIONID=1.node2/b?x=1&PHPSESSID=2&y")),
            At("/a;v=2/b?x=1&y"));
  EXPECT_EQ(WithoutSessionId(At("/(S(lit3py55t21z))/a.aspx?sid=0123456789abcdef")), At("/a.aspx"));
  EXPECT_EQ(WithoutSessionId(At("/talk?session=opening-keynote-2030&sid=7")),
            At("/talk?session=opening-keynote-2030&sid=7"));
}

TEST(WithoutSessionId, NeverLengthensAndLeavesNothingForASecondPass) {
  constexpr absl::string_view kParts[] = {"/", ";", "?", "&", "=", "jsessionid", "a", "%", "41"};
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string href = At("/");
    while (random() % 10 != 0) absl::StrAppend(&href, kParts[random() % std::size(kParts)]);
    const std::string once = WithoutSessionId(href);
    ASSERT_LE(once.size(), href.size());
    ASSERT_EQ(WithoutSessionId(once), once) << href;
  }
}

TEST(IsSignOut, KnowsRoutesFromArticles) {
  for (const char* path :
       {"/logout", "/users/sign_out", "/Account/LogOff", "/log-out/", "/logout.php?t=1",
        "/wp-login.php?action=logout&_wpnonce=1", "/my-account/customer-logout/", "/?logout",
        "/?logout=1", "/index.php?route=account%2Flogout", "/doLogout.do", "/session/destroy",
        "/de/abmelden", "/wiki/Special:UserLogout", "/%6Cogout", "/?task=user.logout"}) {
    EXPECT_TRUE(IsSignOut(At(path))) << path;
  }
  for (const char* path : {"/", "/help/how-to-log-out", "/blog-out", "/catalog-outlet", "/login",
                           "/design-office", "/logout-tips", "/?q=logout", "/logout.png"}) {
    EXPECT_FALSE(IsSignOut(At(path))) << path;
  }
  EXPECT_FALSE(IsSignOut("https://logout.test/"));
}

TEST(DatePattern, IsTheSameForUrlsThatDifferOnlyInADate) {
  for (const auto& [one, next] : {std::pair("/e?day=2030-01-31", "/e?day=2030-02-01"),
                                  {"/1/2030/12/", "/1/2031/1/"},
                                  {"/e/20301231", "/e/20310101"},
                                  {"/e?d=12%2F31%2F2030", "/e?d=01%2F01%2F2031"},
                                  {"/e?month=12&year=2030", "/e?month=1&year=2031"},
                                  {"/e?y=2030&m=12&d=31", "/e?y=2031&m=1&d=1"},
                                  {"/e/december-2030", "/e/january-2031"},
                                  {"/e/2030/december", "/e/2031/may"},
                                  {"/e/2030-W52", "/e/2031-W01"},
                                  {"/e?time=1893456000", "/e?time=1893542400"}}) {
    EXPECT_TRUE(DatePattern(At(one))) << one;
    EXPECT_EQ(DatePattern(At(one)), DatePattern(At(next))) << one;
  }
  EXPECT_NE(DatePattern(At("/2030/01/?page=2")), DatePattern(At("/2030/01/?page=3")));
  for (const char* path : {"/list?page=2030", "/page/2030/", "/item/123456", "/?start=2000"}) {
    EXPECT_FALSE(DatePattern(At(path))) << path;
  }
}

TEST(ToProduction, MovesOnlyThePreviewsHostAndPort) {
  OriginMappings mappings;
  mappings.Add()->set_production(At(""));
  mappings[0].set_preview("http://preview.test:81");
  EXPECT_EQ(ToProduction(mappings, "https://preview.test:81/a?b"), At("/a?b"));
  EXPECT_FALSE(ToProduction(mappings, "http://preview.test:811/a"));
  EXPECT_EQ(HeaderWithProductionUrls(mappings, "<http://preview.test:81/a?b>; rel=x, <http://c/>"),
            "<https://shop.test/a?b>; rel=x, <http://c/>");
}

}  // namespace
}  // namespace parallax::web
