#include "extractor/html/collapsed_text.h"

#include <cstdint>
#include <random>
#include <string>

#include "extractor/html/byte_block.h"
#include "extractor/html/element.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

// The same rules, a byte at a time.
struct Model {
  void Add(char c) {
    if (IsHtmlSpace(c)) {
      if (gap == 0) gap = ' ';
      return;
    }
    if (gap != 0 && !text.empty()) text += gap;
    gap = 0;
    text += c;
  }

  std::string text;
  char gap = 0;
};

TEST(CollapsedText, AgreesWithAModelWhereverTheBlocksEnd) {
  const std::string pieces[] = {"a",      "word",
                                "é",      " ",
                                " ",      "\n",
                                "\t\f\r", "\v",
                                "a b c ", std::string(15, ' '),
                                "",       std::string(15, 'x')};
  std::mt19937 random(1);
  CollapsedText text;
  for (int round = 0; round < 20000; ++round) {
    Model model;
    for (auto count = random() % 12; count > 0; --count) {
      const std::string& piece = pieces[random() % std::size(pieces)];
      text.Append(piece);
      for (const char c : piece) model.Add(c);
      if (const auto choice = random() % 8; choice == 0) {
        text.BreakLine();
        model.gap = '\n';
      } else if (choice == 1) {
        text.BreakWord();
        model.Add(' ');
      }
    }
    ASSERT_EQ(text.Finish(), model.text);
    text.Clear();
  }
}

TEST(ByteBlock, BothWaysGiveABitForEachByteThatPassed) {
  for (uint32_t bits = 0; bits < 1U << kBlockBytes; ++bits) {
    std::string bytes;
    for (int i = 0; i < kBlockBytes; ++i) bytes += (bits >> i & 1) != 0 ? '<' : '\xC3';
    const ByteBlock passed = BlockAt(bytes.data()) == '<';
    ASSERT_EQ(BitsOf(passed), bits);
    ASSERT_EQ(PortableBitsOf(passed), bits);
    ASSERT_EQ(FirstOf(passed), (bytes + '<').find('<'));
  }
}

}  // namespace
}  // namespace parallax::extractor
