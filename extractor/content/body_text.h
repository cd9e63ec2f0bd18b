#ifndef PARALLAX_EXTRACTOR_CONTENT_BODY_TEXT_H_
#define PARALLAX_EXTRACTOR_CONTENT_BODY_TEXT_H_

#include "absl/strings/string_view.h"
#include "extractor/facts/element_context.h"
#include "extractor/html/collapsed_text.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Gathers the words of the body, with the main text apart from the boilerplate around it.
class BodyText {
 public:
  void Text(absl::string_view text, const ElementContext& context) {
    if (!context.in_body || context.wordless_depth != 0) return;
    (context.in_boilerplate ? boilerplate_ : main_).Append(text);
  }

  void BreakLine() {
    main_.BreakLine();
    boilerplate_.BreakLine();
  }

  // Sets the counts, hash, sketch and sample, and the words and text if `request` wants them.
  // Returns the boilerplate, which lasts as long as this object.
  absl::string_view Finish(const internal::ParseRequest& request,
                           internal::ParsedDocument& document);

 private:
  CollapsedText main_;
  CollapsedText boilerplate_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BODY_TEXT_H_
