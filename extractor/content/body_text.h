#ifndef PARALLAX_EXTRACTOR_CONTENT_BODY_TEXT_H_
#define PARALLAX_EXTRACTOR_CONTENT_BODY_TEXT_H_

#include "absl/strings/string_view.h"
#include "extractor/content/main_content.h"
#include "extractor/facts/element_context.h"
#include "extractor/facts/link_base.h"
#include "extractor/html/collapsed_text.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Gathers the words of the whole body, and records the facts about those and about the main text.
class BodyText {
 public:
  void Text(absl::string_view text, const ElementContext& context) {
    if (context.in_body && context.wordless_depth == 0) text_.Append(text);
  }
  void BreakLine() { text_.BreakLine(); }

  // Sets the counts, hash, sketch and sample, and the text and content if `request` wants them.
  // Returns the body's text, which lasts as long as this object.
  absl::string_view Finish(const MainContent& content, const LinkBase& base,
                           const internal::ParseRequest& request,
                           internal::ParsedDocument& document);

 private:
  CollapsedText text_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BODY_TEXT_H_
