#include "web/url/userinfo.h"

#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "web/url/url.h"

namespace parallax::web {
namespace {

TEST(Userinfo, IsOnlyWhatStandsBeforeTheHost) {
  EXPECT_EQ(UserinfoOf("https://me:p%40w@shop.example:8/a@b"), "me:p%40w");
  EXPECT_EQ(WithoutUserinfo("https://me:p%40w@shop.example:8/a@b"), "https://shop.example:8/a@b");
  EXPECT_EQ(UserinfoOf("https://shop.example/@me?a:b@c"), "");
}

TEST(HidePassword, LeavesOtherTextAlone) {
  for (const char* text : {"me@shop.example", "ftp://shop.example/@me", "a:b", ""}) {
    EXPECT_EQ(HidePassword(text), text);
  }
  EXPECT_EQ(HidePassword("ftp://me:pw@shop.example/a"), "ftp://***@shop.example/a");
  EXPECT_EQ(HidePassword("me:pw@shop.example"), "me:***@shop.example");
}

TEST(HidePassword, NoPasswordReachesTheErrorAboutABadUrl) {
  constexpr absl::string_view kMarks = "@/:?#%= \\";
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string password = "sesame";
    for (size_t marks = random() % 40; marks > 0; --marks) {
      absl::StrAppend(&password, kMarks.substr(random() % kMarks.size(), 1), "sesame");
    }
    const auto url = Url::Parse(absl::StrCat("https://me:", password, "@shop.example:99999/"));
    EXPECT_THAT(url.status().ToString(), testing::Not(testing::HasSubstr("sesame"))) << password;
  }
}

}  // namespace
}  // namespace parallax::web
