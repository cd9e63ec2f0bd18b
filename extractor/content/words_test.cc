#include "extractor/content/words.h"

#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

TEST(WordsTest, CountsRunsThatHoldALetterOrDigit) {
  EXPECT_EQ(CountWords(""), 0);
  EXPECT_EQ(CountWords("exactly-16-bytes"), 1);
  EXPECT_EQ(CountWords("one -- (two) 3\nfour\u00a0naïve — x----------------------------"), 6);
}

TEST(WordsTest, CountsAsManyWordsAsItHashes) {
  constexpr const char* kParts[] = {
      " ",         " ", "\n", "\t",     "a",     "Z",    "7",
      "-",         "@", "[",  "`",      "{",     "\x01", "-----------------",
      "two words", "é", "—",  "\u00a0", "日本語"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (size_t count = random() % 40; count > 0; --count)
      text += kParts[random() % std::size(kParts)];
    std::vector<uint64_t> hashes;
    HashWords(text, hashes);
    ASSERT_EQ(CountWords(text), hashes.size()) << text;
  }
}

}  // namespace
}  // namespace parallax::extractor
