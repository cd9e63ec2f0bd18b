#include "web/http/credentials.h"

#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::web {
namespace {

Url At(absl::string_view href) { return *Url::Parse(href); }

TEST(Credentials, APasswordIsDecodedAndSurvivesSerialising) {
  Credentials given = {.headers = {"X-Key: @a b"}};
  ASSERT_TRUE(given.AddPasswordOf(At("https://m%C3%A9:p%40:w%0A@shop.example/a")).ok());
  ASSERT_TRUE(given.AddPasswordOf(At("https://token@api.example/")).ok());
  const Credentials read = Credentials::Parse(given.Serialize());
  EXPECT_EQ(read.headers, given.headers);
  EXPECT_EQ(read.AuthorizationFor(At("https://shop.example/b")),
            "Basic " + absl::Base64Escape("mé:p@:w\n"));
  EXPECT_EQ(read.AuthorizationFor(At("https://api.example/")),
            "Basic " + absl::Base64Escape("token:"));
}

TEST(Credentials, APasswordServesItsOwnHostAndIsNeverDowngraded) {
  Credentials given;
  ASSERT_TRUE(given.AddPasswordOf(At("https://a:b@safe.example/")).ok());
  ASSERT_TRUE(given.AddPasswordOf(At("http://a:b@plain.example/")).ok());
  EXPECT_NE(given.AuthorizationFor(At("https://plain.example/")), "");
  for (const char* other :
       {"http://safe.example/", "https://safe.example:8443/", "https://www.safe.example/"}) {
    EXPECT_EQ(given.AuthorizationFor(At(other)), "") << other;
  }
}

TEST(Credentials, TwoPasswordsForOneOriginAreRefusedWithoutShowingThem) {
  Credentials given;
  ASSERT_TRUE(given.AddPasswordOf(At("https://a:one@shop.example/1")).ok());
  EXPECT_TRUE(given.AddPasswordOf(At("https://a:one@shop.example/2")).ok());
  EXPECT_EQ(given.AddPasswordOf(At("https://a:other@shop.example/")).message(),
            "https://shop.example is given two different users or passwords");
}

TEST(Credentials, MoreThanARequestCanCarryIsRefused) {
  const std::string huge(300'000, 'x');
  EXPECT_FALSE(Credentials().AddPasswordOf(At(absl::StrCat("http://a:", huge, "@b/"))).ok());
}

}  // namespace
}  // namespace parallax::web
