#include "extractor/pdf/pdf_layout.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace parallax::extractor {
namespace {

enum Column { kLevel = 0, kLeft = 6, kWidth = 8, kHeight = 9, kText = 11 };
constexpr absl::string_view kBlockLevel = "3";
constexpr absl::string_view kWordLevel = "5";

// As a share of the letters' height. A change of font also splits a word, with no gap.
constexpr double kMinSpace = 0.08;
// How much higher than the body's letters those of each level are.
constexpr double kHeadingScales[] = {1.55, 1.28, 1.17};
constexpr size_t kMaxHeadingBytes = 200;

// Whether a character of Chinese or Japanese, which have no spaces, starts with this byte.
bool StartsIdeograph(char c) { return (c >= '\xE3' && c <= '\xE9') || c == '\xEF'; }

void JoinLines(absl::string_view line, std::string& text) {
  const size_t size = text.size();
  if (size >= 2 && text.back() == '-' && text[size - 2] != ' ') {
    if (absl::ascii_isalpha(text[size - 2]) && absl::ascii_islower(line[0])) text.pop_back();
  } else if (size < 3 || !StartsIdeograph(text[size - 3]) || !StartsIdeograph(line[0])) {
    text += ' ';
  }
  text.append(line.data(), line.size());
}

double BodyHeight(const std::vector<PdfParagraph>& paragraphs) {
  std::map<double, size_t> bytes_by_height = {{0, 0}};
  for (const PdfParagraph& paragraph : paragraphs) {
    bytes_by_height[paragraph.height] += paragraph.text.size();
  }
  return std::ranges::max_element(bytes_by_height, {}, [](const auto& at) { return at.second; })
      ->first;
}

int HeadingLevel(const PdfParagraph& paragraph, double body_height) {
  const std::string& text = paragraph.text;
  // A formula's large signs, a sentence in another font and a line of the contents are no headings.
  constexpr ptrdiff_t kMinLetterBytes = 4;
  const auto is_letter = [](char c) { return absl::ascii_isalpha(c) || !absl::ascii_isascii(c); };
  if (text.size() > kMaxHeadingBytes || absl::StrContains(".,;", text.back()) ||
      absl::StrContains(text, ". . .") || absl::StrContains(text, "....") ||
      std::ranges::count_if(text, is_letter) < kMinLetterBytes) {
    return 0;
  }
  for (int level = 1; const double scale : kHeadingScales) {
    if (paragraph.height >= scale * body_height) return level;
    ++level;
  }
  return 0;
}

}  // namespace

void PdfLayout::AddRow(absl::string_view row) {
  const std::vector<absl::string_view> cells = absl::StrSplit(row, absl::MaxSplits('\t', kText));
  double left = 0, width = 0, height = 0;
  if (cells.size() <= kText || !absl::SimpleAtod(cells[kLeft], &left) ||
      !absl::SimpleAtod(cells[kWidth], &width) || !absl::SimpleAtod(cells[kHeight], &height) ||
      !std::isfinite(left + width + height)) {
    return;
  }
  if (cells[kLevel] == kWordLevel) return AddWord(cells[kText], left, width, height);
  EndLine();
  if (cells[kLevel] != kBlockLevel) return;
  block_right_ = left + width;
  last_line_right_ = 0;
}

void PdfLayout::AddWord(absl::string_view word, double left, double width, double height) {
  if (word.empty()) return;
  const double gap = left - line_.right;
  if (line_.text.empty()) {
    line_.first_word_width = width;
  } else if (gap > kMinSpace * height || gap < -height / 4) {
    line_.text += ' ';
  }
  line_.text.append(word.data(), word.size());
  line_.right = left + width;
  text_bytes_ += word.size() + 1;
  if (word.size() <= line_.longest_word) return;
  line_.longest_word = word.size();
  // A word that runs up the page is as high as it is long.
  line_.height = word.size() > 3 ? std::min(width, height) : height;
}

void PdfLayout::EndLine() {
  if (line_.text.empty()) return;
  if (ContinuesParagraph()) {
    JoinLines(line_.text, paragraphs_.back().text);
  } else {
    paragraphs_.push_back({.text = std::move(line_.text), .height = line_.height});
  }
  last_line_right_ = std::exchange(line_, {}).right;
}

// A line was wrapped if the next one's first word had no room on it.
bool PdfLayout::ContinuesParagraph() const {
  if (last_line_right_ == 0) return false;
  const auto [lower, higher] = std::minmax(line_.height, paragraphs_.back().height);
  return higher < lower * kHeadingScales[2] &&
         last_line_right_ + line_.first_word_width + line_.height > block_right_;
}

std::vector<PdfParagraph> PdfLayout::Finish() && {
  EndLine();
  const double body_height = BodyHeight(paragraphs_);
  for (PdfParagraph& paragraph : paragraphs_) {
    paragraph.heading_level = HeadingLevel(paragraph, body_height);
  }
  return std::move(paragraphs_);
}

}  // namespace parallax::extractor
