#include <algorithm>
#include <random>
#include <string>

#include "absl/time/time.h"
#include "gtest/gtest.h"
#include "web/schema/values.h"
#include "web/schema/vocabulary.h"

namespace parallax::web::schema {
namespace {

TEST(Vocabulary, HasCurrentPendingAndRetiredNames) {
  EXPECT_TRUE(std::ranges::is_sorted(Properties()));
  for (const char* name : {"Thing", "3DModel", "Role", "URL", "Quiz", "UserLikes", "Code"}) {
    EXPECT_TRUE(IsType(name)) << name;
  }
  for (const char* name : {"name", "hasVariant", "reviews", "interactionCount", "roleName"}) {
    EXPECT_TRUE(IsProperty(name)) << name;
  }
  EXPECT_FALSE(IsType("product") || IsType("ProductLeaf") || IsProperty("Name"));
}

TEST(Vocabulary, EveryTypeLeadsToARoot) {
  for (const absl::string_view type : Types()) {
    EXPECT_TRUE(IsA(type, "Thing") || IsA(type, "DataType")) << type;
  }
  EXPECT_TRUE(IsA("Bakery", "LocalBusiness") && IsA("Bakery", "Place"));
  EXPECT_FALSE(IsA("Organization", "LocalBusiness") || IsA("Nonsense", "Thing"));
}

TEST(Vocabulary, KnowsItsOwnAddresses) {
  EXPECT_EQ(NameIn("http://schema.org/Product"), "Product");
  EXPECT_EQ(NameIn("https://www.schema.org"), "");
  EXPECT_EQ(NameIn("https://schema.org.example/Product"), std::nullopt);
  EXPECT_EQ(NameIn("Product"), std::nullopt);
}

TEST(Values, DatesAreThoseOfIso8601) {
  for (const char* text :
       {"2024", "2024-03", "2024-02-29", "20240305", "2024-065", "2020-W53-4", "-0044-03-15",
        "2024-03-05T10:00", "2024-03-05 10:00:00", "2024-03-05T10:00:00.123+0100",
        "20240305T100000Z", "2024-03-05T24:00", "2024/2025", "2024-03-05/P2D", "2024-03/.."}) {
    EXPECT_TRUE(IsDateOrInterval(text)) << text;
  }
  for (const char* text : {"", "2023-02-29", "2024-13", "2024-3-5", "05/01/2099", "2024/03/05",
                           "0000-00-00", "2023-366", "2021-W53", "2024-03-05T25:00", "2024-03-05T",
                           "1709632800", "5 March 2024", "2024-03-05T10:00 UTC"}) {
    EXPECT_FALSE(IsDateOrInterval(text)) << text;
  }
  EXPECT_EQ(LastDayOf("2024"), absl::CivilDay(2024, 12, 31));
  EXPECT_EQ(LastDayOf("2024-02"), absl::CivilDay(2024, 2, 29));
}

TEST(Values, EveryFormOfADayReadsBackAsThatDay) {
  std::mt19937 random(1);
  for (int i = 0; i < 500; ++i) {
    const absl::Time time = absl::FromUnixSeconds(random());
    for (const char* format : {"%F", "%Y%m%d", "%Y-%j", "%G-W%V-%u", "%FT%T%Ez", "%F %R"}) {
      const std::string text = absl::FormatTime(format, time, absl::UTCTimeZone());
      EXPECT_EQ(LastDayOf(text), absl::ToCivilDay(time, absl::UTCTimeZone())) << text;
    }
  }
}

TEST(Values, TimesDurationsNumbersAndCurrenciesHaveOneForm) {
  EXPECT_TRUE(IsTime("09:00") && IsTime("23:59:59+01:00") && IsTime("24:00"));
  EXPECT_FALSE(IsTime("9:00") || IsTime("9am") || IsTime("24:30"));
  EXPECT_TRUE(IsDuration("PT1H30M") && IsDuration("P2W") && IsDuration("PT0.5S"));
  EXPECT_FALSE(IsDuration("") || IsDuration("P") || IsDuration("PT") || IsDuration("P30M1H"));
  EXPECT_TRUE(IsPlainNumber("0") && IsPlainNumber("1299.00") && IsPlainNumber(".5"));
  EXPECT_FALSE(IsPlainNumber(".") || IsPlainNumber("1,5") || IsPlainNumber("1.299.00"));
  EXPECT_TRUE(IsCurrency("eur") && IsCurrency("BTC") && IsCurrency("ZWG"));
  EXPECT_FALSE(IsCurrency("EURO") || IsCurrency("€") || IsCurrency("RMB"));
}

}  // namespace
}  // namespace parallax::web::schema
