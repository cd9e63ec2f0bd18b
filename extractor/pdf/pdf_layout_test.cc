#include "extractor/pdf/pdf_layout.h"

#include <iterator>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"

namespace parallax::extractor {
namespace {

std::string Row(int level, double left, double width, double height, absl::string_view text) {
  return absl::StrCat(level, "\t1\t0\t0\t0\t0\t", left, "\t0\t", width, "\t", height, "\t100\t",
                      text);
}

// One block, 20 bytes of 10 points wide. A line that starts with "#" has letters twice as high.
std::string Read(const std::vector<std::string>& lines) {
  PdfLayout layout;
  layout.AddRow(Row(3, 0, 200, 100, "###FLOW###"));
  for (const std::string& line : lines) {
    layout.AddRow(Row(4, 0, 200, 10, "###LINE###"));
    const bool is_large = line[0] == '#';
    double left = 0;
    for (const absl::string_view word : absl::StrSplit(line.substr(is_large), ' ')) {
      layout.AddRow(Row(5, left, 10.0 * word.size(), is_large ? 20 : 10, word));
      left += 10.0 * (word.size() + 1);
    }
  }
  std::string text;
  for (const PdfParagraph& paragraph : std::move(layout).Finish()) {
    absl::StrAppend(&text, std::string(paragraph.heading_level, '#'), paragraph.text, "|");
  }
  return text;
}

TEST(PdfLayout, JoinsWrappedLinesAndFindsHeadings) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"Wax the boots and", "leave them.", "Dry them."},
       "Wax the boots and leave them.|Dry them.|"},
      {{"Wax all the moun-", "tain boots of Mid-", "Wales"},
       "Wax all the mountain boots of Mid-Wales|"},
      {{"靴を磨いてか", "ら乾かす"}, "靴を磨いてから乾かす|"},
      {{"#Caring for old boots", "Wax the boots and", "leave them."},
       "#Caring for old boots|Wax the boots and leave them.|"},
      {{"#Care....3", "Wax the boots"}, "Care....3|Wax the boots|"},
      {{"#12", "Wax the boots"}, "12|Wax the boots|"},
      {{}, ""},
  };
  for (const auto& [lines, wanted] : cases) EXPECT_EQ(Read(lines), wanted);
}

TEST(PdfLayout, KeepsEveryWordWhereverItStands) {
  constexpr double kNumbers[] = {0, 0.5, 10, 200, -3, 1e30};
  std::mt19937 random(14);
  const auto number = [&] { return kNumbers[random() % std::size(kNumbers)]; };
  for (int round = 0; round < 200; ++round) {
    PdfLayout layout;
    std::string wanted;
    for (int i = 0; i < 30; ++i) {
      const int level = 1 + static_cast<int>(random() % 5);
      const std::string word = absl::StrCat("w", i);
      layout.AddRow(random() % 8 == 0 ? "5\tnan" : "");
      layout.AddRow(Row(level, number(), number(), number(), word));
      if (level == 5) wanted += word;
    }
    std::string found;
    for (const PdfParagraph& paragraph : std::move(layout).Finish()) found += paragraph.text;
    std::erase(found, ' ');
    ASSERT_EQ(found, wanted);
  }
}

}  // namespace
}  // namespace parallax::extractor
