#ifndef PARALLAX_EXTRACTOR_FACTS_FACT_LISTS_H_
#define PARALLAX_EXTRACTOR_FACTS_FACT_LISTS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/facts/element_context.h"
#include "extractor/facts/element_text.h"
#include "extractor/facts/link_base.h"
#include "extractor/html/element.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Records a document's <meta> tags, <link> tags, frames and headings as they are written, for
// checks to interpret. A list that reaches its size limit ends there, and is named in `cut_lists`.
class FactLists {
 public:
  // Writes to `document`, which must outlive it.
  explicit FactLists(internal::ParsedDocument& document) : document_(document) {}

  // Takes HTML elements only.
  void Open(const Element& element, const ElementContext& context);
  void Text(absl::string_view text, const ElementContext& context) {
    if (heading_.is_open()) heading_.Text(text, context);
  }
  void BreakWord() { heading_.BreakWord(); }
  void Close(const ElementContext& context) {
    if (heading_.EndsAt(context)) AddHeading();
  }

  // Resolves the URLs.
  void Finish(const LinkBase& base);

 private:
  // The room that is left in one list.
  struct Budget {
    const char* json_name;
    size_t bytes = size_t{128} << 10;
  };

  void AddHeading();
  void ResolveFrames(const LinkBase& base);
  // Takes `bytes` from `budget`. False if they do not fit, and for every later item of that list.
  bool Spend(size_t bytes, Budget& budget);

  internal::ParsedDocument& document_;
  Budget meta_tags_ = {"metaTags"};
  Budget link_tags_ = {"linkTags"};
  Budget headings_ = {"headings"};
  Budget frame_urls_ = {"frameUrls"};
  std::vector<std::string> written_frames_;
  ElementText heading_;
  int heading_level_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_FACT_LISTS_H_
