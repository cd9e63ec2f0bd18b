#include "extractor/content/text_difference.h"

#include <random>
#include <string>

#include "base/text/utf8.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

v1::RenderFacts Compared(const std::string& raw, const std::string& rendered) {
  v1::RenderFacts facts;
  CompareTexts(raw, rendered, facts);
  return facts;
}

TEST(CompareTexts, SharedWordsCountRepeatsInAnyOrder) {
  EXPECT_EQ(Compared("a b a c", "c a a a d").shared_word_count(), 3);
  EXPECT_EQ(Compared("a b a", "a b a").shared_word_count(), 3);
}

TEST(CompareTexts, BlocksThatOnlyMovedAreNoDifference) {
  const v1::RenderFacts facts =
      Compared("Menu\nStory\nLoading\nEnd", "Story\nMenu\nNine reviews\nEnd");
  EXPECT_EQ(facts.raw_only_text(), "Loading");
  EXPECT_EQ(facts.rendered_only_text(), "Nine reviews");
}

TEST(CompareTexts, OneLongBlockShowsTheWordsThatDiffer) {
  const std::string same(2000, 'x');
  const v1::RenderFacts facts = Compared(same + " costs 10 " + same, same + " costs 120 " + same);
  EXPECT_EQ(facts.raw_only_text(), "10");
  EXPECT_EQ(facts.rendered_only_text(), "120");
  EXPECT_EQ(Compared("今日は晴れです", "今日は雨です").rendered_only_text(), "雨");
}

TEST(CompareTexts, TheLongestPassagesAreKeptInTheirOrder) {
  EXPECT_EQ(Compared("", "OK\nA long one\nNo\nThe longest one\nA third").rendered_only_text(),
            "A long one\nThe longest one\nA third");
}

TEST(CompareTexts, PassagesAreAlwaysUtf8) {
  constexpr const char* kPieces[] = {"a", " ", "\n", "é", "è", "ȩ", "晴", "暴", "😀"};
  std::mt19937 random(7);
  const auto text = [&] {
    std::string made;
    for (size_t n = random() % 6; n > 0; --n) made += kPieces[random() % std::size(kPieces)];
    return made;
  };
  for (int i = 0; i < 5000; ++i) {
    const v1::RenderFacts facts = Compared(text(), text());
    ASSERT_TRUE(base::IsValidUtf8(facts.raw_only_text() + " " + facts.rendered_only_text()));
  }
}

}  // namespace
}  // namespace parallax::extractor
