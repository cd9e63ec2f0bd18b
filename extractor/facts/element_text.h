#ifndef PARALLAX_EXTRACTOR_FACTS_ELEMENT_TEXT_H_
#define PARALLAX_EXTRACTOR_FACTS_ELEMENT_TEXT_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "extractor/facts/element_context.h"
#include "extractor/html/collapsed_text.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Gathers the text of a link or a heading, or else the alt text of an image in it.
class ElementText {
 public:
  void Start(const ElementContext& context) {
    text_.Clear();
    alt_.Clear();
    has_alt_ = false;
    depth_ = context.depth;
    wordless_depth_ = context.wordless_depth;
  }
  // Returns the text, which lasts until the next `Start`.
  absl::string_view Stop() {
    depth_ = 0;
    const absl::string_view text = text_.Finish();
    return text.empty() ? alt_.Finish() : text;
  }

  bool is_open() const { return depth_ != 0; }
  bool EndsAt(const ElementContext& closing) const { return closing.depth == depth_; }

  // These take the events within the element.
  void Open(const Element& element) {
    if (element.kind.tag != Tag::kImg || has_alt_) return;
    const absl::string_view alt = element.Trimmed("alt");
    alt_.Append(alt);
    has_alt_ = !alt.empty();
  }
  void Text(absl::string_view text, const ElementContext& context) {
    if (context.wordless_depth == wordless_depth_) text_.Append(text);
  }
  void BreakWord() {
    if (is_open()) text_.BreakWord();
  }

 private:
  CollapsedText text_;
  CollapsedText alt_;
  bool has_alt_ = false;
  uint32_t depth_ = 0;
  uint32_t wordless_depth_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_ELEMENT_TEXT_H_
