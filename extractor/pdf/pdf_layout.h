#ifndef PARALLAX_EXTRACTOR_PDF_PDF_LAYOUT_H_
#define PARALLAX_EXTRACTOR_PDF_PDF_LAYOUT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

struct PdfParagraph {
  std::string text;
  // Of its letters, in points.
  double height = 0;
  // 1 to 3 for a heading.
  int heading_level = 0;
};

// Finds paragraphs and headings in the positions of a PDF's words, as `pdftotext -tsv` gives them.
class PdfLayout {
 public:
  // Passes over a row that it does not understand.
  void AddRow(absl::string_view row);

  size_t text_bytes() const { return text_bytes_; }

  // Call it once, after the last row.
  std::vector<PdfParagraph> Finish() &&;

 private:
  struct Line {
    std::string text;
    // That of its longest word, so that a symbol or a large initial does not count.
    double height = 0;
    size_t longest_word = 0;
    double first_word_width = 0;
    double right = 0;
  };

  void AddWord(absl::string_view word, double left, double width, double height);
  void EndLine();
  bool ContinuesParagraph() const;

  std::vector<PdfParagraph> paragraphs_;
  Line line_;
  size_t text_bytes_ = 0;
  // The right ends of poppler's current block of lines, and of the last line in it; 0 before any.
  double block_right_ = 0;
  double last_line_right_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PDF_PDF_LAYOUT_H_
