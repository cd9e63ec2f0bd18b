#include "web/url/link_tokens.h"

#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace parallax::web {
namespace {

TEST(WithoutTokens, DropsATokenWhereverItStands) {
  for (const char* name : {"nonce",
                           "_wpnonce",
                           "_ajax_nonce",
                           "add-to-cart-nonce",
                           "editNonce",
                           "csrf",
                           "_csrf",
                           "csrf_token",
                           "csrfmiddlewaretoken",
                           "XSRF-TOKEN",
                           "authenticity_token",
                           "_token",
                           "token",
                           "__RequestVerificationToken",
                           "form_key",
                           "PHPSESSID",
                           "jsessionid",
                           "session_id",
                           "sid",
                           "sesskey",
                           "ASPSESSIONIDQA",
                           "CFTOKEN",
                           "osCsid"}) {
    const std::string token = absl::StrCat(name, "=3f9a1c07be");
    EXPECT_EQ(WithoutTokens("/a?" + token), "/a") << name;
    EXPECT_EQ(WithoutTokens("/a?" + token + "&x=1"), "/a?x=1") << name;
    EXPECT_EQ(WithoutTokens("/a?x=1;" + token + "&y"), "/a?x=1&y") << name;
    EXPECT_EQ(WithoutTokens("/a;v=2;" + token + "/b?x=1"), "/a;v=2/b?x=1") << name;
  }
}

TEST(WithoutTokens, DropsAWordPressNonceThatHappensNotToLookRandom) {
  EXPECT_EQ(WithoutTokens("/a?_wpnonce=80412977bc"), "/a");
}

TEST(WithoutTokens, KeepsRealParameters) {
  for (const char* href :
       {"/a", "/a?", "/a?page=2&sort=", "/a;v=2", "/a?sid=42", "/a?session=opening-keynote-2024",
        "/a?token=btc", "/a?s=red+boots", "/a?annonce=1234", "/a?id=3f9a1c07be", "/nonce=1/a",
        "/a?pageToken=3f9a1c07be", "/a?q=nonce"}) {
    EXPECT_EQ(WithoutTokens(href), href);
  }
}

TEST(WithoutTokens, LeavesNothingToDropInAnyText) {
  const char* const pieces[] = {"?", "&", ";", "/", "=", "a", "nonce=", "x=1", "\xff"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string href;
    while (random() % 10 != 0) href += pieces[random() % std::size(pieces)];
    const std::string once = WithoutTokens(href);
    ASSERT_LE(once.size(), href.size()) << href;
    ASSERT_EQ(WithoutTokens(once), once) << href;
  }
}

}  // namespace
}  // namespace parallax::web
