#ifndef PARALLAX_EXTRACTOR_HTML_COLLAPSED_TEXT_H_
#define PARALLAX_EXTRACTOR_HTML_COLLAPSED_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Text put together from pieces, trimmed, with each run of ASCII whitespace as one space. The
// pieces are many and short, so they are only gathered, and collapsed together at the end.
class CollapsedText {
 public:
  // `piece` is UTF-8.
  void Append(absl::string_view piece) { text_.append(piece.data(), piece.size()); }

  // Puts a space, or a line break, before whatever comes next.
  void BreakWord() { text_.push_back(' '); }
  void BreakLine() {
    if (!text_.empty() && text_.back() != kLineBreak) text_.push_back(kLineBreak);
  }

  // Keeps its memory.
  void Clear() { text_.clear(); }

  // Only `Clear` may follow, and the view lasts until then.
  absl::string_view Finish();

 private:
  // No UTF-8 text holds this byte.
  static constexpr char kLineBreak = '\xff';

  std::string text_;
  std::string collapsed_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_COLLAPSED_TEXT_H_
