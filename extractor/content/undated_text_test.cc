#include "extractor/content/undated_text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

TEST(UndatedTextHash, IgnoresNumbersAndDatesButNoOtherWord) {
  const std::string hash = UndatedTextHash("No events on Monday, 1st January 2030: 1 2 3");
  EXPECT_EQ(UndatedTextHash("No events on Tue, 22nd FEB 2031: 1 2"), hash);
  EXPECT_EQ(UndatedTextHash("No events on Mittwoch, 3. März"), hash);
  EXPECT_NE(UndatedTextHash("Two events on Monday, 1st January 2030: 1 2 3"), hash);
}

}  // namespace
}  // namespace parallax::extractor
