#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iterator>
#include <optional>
#include <random>
#include <string>

#include "absl/strings/match.h"
#include "absl/time/time.h"
#include "web/http/date.h"
#include "web/http/header_values.h"
#include "web/http/media_type.h"

namespace parallax::web {
namespace {

using ::testing::ElementsAre;

absl::Time Utc(int month, int day, int hour = 0, int minute = 0) {
  return absl::FromCivil(absl::CivilMinute(2024, month, day, hour, minute), absl::UTCTimeZone());
}

TEST(LinkHeader, CommasInTargetsAndQuotesSplitNothing) {
  const auto links = ParseLinkHeader(
      R"(</a,b>; title="x\", <y>"; REL="Alternate  next"; rel=up; hreflang=de, junk, </c>;rel=canonical, </cut)");
  ASSERT_EQ(links.size(), 2);
  EXPECT_EQ(links[0].target, "/a,b");
  EXPECT_THAT(links[0].rel, ElementsAre("alternate", "next"));
  EXPECT_THAT(links[0].hreflang, ElementsAre("de"));
  EXPECT_THAT(links[1].rel, ElementsAre("canonical"));
}

TEST(Refresh, NeedsADelayAndATarget) {
  for (const char* value : {"0;url=/a", " 1.5 , URL = '/a'b", "3 /a", ".5;\"/a"})
    EXPECT_EQ(ParseRefresh(value), "/a") << value;
  for (const char* value : {"", "5", "5;url=", "url=/a", "-1;/a", "5s;/a"})
    EXPECT_EQ(ParseRefresh(value), std::nullopt) << value;
  EXPECT_EQ(ParseRefresh("0;urls.html"), "urls.html");
}

TEST(RetryAfter, TakesSecondsOrAnyHttpDate) {
  for (const char* value :
       {" 120", "Tue, 05 Mar 2024 00:02:00 GMT", "Tuesday, 05-Mar-24 00:02:00 GMT",
        "Tue Mar  5 00:02:00 2024", "4 Mar 24 19:02:00 EST"}) {
    EXPECT_EQ(ParseRetryAfter(value, Utc(3, 5)), absl::Minutes(2)) << value;
  }
  EXPECT_EQ(ParseRetryAfter("Tue, 05 Mar 2024 00:02:00 GMT", Utc(4, 1)), absl::ZeroDuration());
  EXPECT_GT(ParseRetryAfter("99999999999999999999", Utc(3, 5)), absl::Hours(24));
  for (const char* value : {"", "-1", "soon", "infinite-future"})
    EXPECT_EQ(ParseRetryAfter(value, Utc(3, 5)), std::nullopt) << value;
}

TEST(W3cDate, TakesEveryPrecision) {
  EXPECT_EQ(ParseW3cDate("2024"), Utc(1, 1));
  EXPECT_EQ(ParseW3cDate("2024-03"), Utc(3, 1));
  EXPECT_EQ(ParseW3cDate("2024-03-05"), Utc(3, 5));
  for (const char* text :
       {"2024-03-05T10:30Z", "2024-03-05T11:30+01:00", "2024-03-05T09:30:00-0100",
        "2024-03-05T10:30:00.000Z", "2024-03-05 10:30:00"}) {
    EXPECT_EQ(ParseW3cDate(text), Utc(3, 5, 10, 30)) << text;
  }
  for (const char* text : {"", "0000-01-01", "2024-02-30", "20240305"})
    EXPECT_EQ(ParseW3cDate(text), std::nullopt) << text;
}

TEST(MediaType, TheLastValidValueCounts) {
  EXPECT_EQ(MediaTypeOf("text/plain, TEXT/Html ; a=\"b,c/d\", */*"), "text/html");
  EXPECT_EQ(MediaTypeOf("html"), "");
  EXPECT_EQ(CharsetOf("text/html; a=\";charset=x\"; charset=\"gbk\", text/html"), "gbk");
}

TEST(MediaType, OnlyAnUntypedBodyIsSniffed) {
  EXPECT_TRUE(IsHtml("application/xhtml+xml", ""));
  EXPECT_TRUE(IsHtml("", "\uFEFF\n<!doctype HTML>"));
  EXPECT_FALSE(IsHtml("text/plain", "<html>"));
  EXPECT_TRUE(LooksLikeHtml("<?xml version='1.0'?><!-- a > b --><html lang=en>"));
  EXPECT_FALSE(LooksLikeHtml("<!-- made today --><urlset>"));
}

TEST(Headers, AnyValueGivesOnlyPartsOfItself) {
  constexpr const char* kPieces[] = {"<", ">", ";", ",",   "\"",  "'",   "\\",
                                     "=", " ", "0", "url", "rel", "a/b", ";charset="};
  std::mt19937 random(1);
  for (int i = 0; i < 10'000; ++i) {
    std::string value;
    for (auto n = random() % 12; n > 0; --n) value += kPieces[random() % std::size(kPieces)];
    for (const HeaderLink& link : ParseLinkHeader(value))
      ASSERT_TRUE(absl::StrContains(value, "<" + link.target + ">"));
    ASSERT_TRUE(absl::StrContains(value, ParseRefresh(value).value_or("")));
    ASSERT_TRUE(absl::StrContains(value, CharsetOf(value)));
  }
}

}  // namespace
}  // namespace parallax::web
