#ifndef PARALLAX_EXTRACTOR_HTML_GUMBO_NESTING_ESTIMATE_H_
#define PARALLAX_EXTRACTOR_HTML_GUMBO_NESTING_ESTIMATE_H_

#include <cstddef>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// A guess at the parser's stack of open elements from the tags alone, by which markup is rewritten
// for Gumbo. Names may have any case, and must outlive it. None is empty.
class NestingEstimate {
 public:
  size_t depth() const { return open_.size(); }
  bool in_foreign_content() const { return !open_.empty() && open_.back().holds_foreign_content; }

  // Every start tag comes here first. True if it starts an SVG or MathML element.
  bool MeetStartTag(absl::string_view name, ElementKind kind) {
    while (in_foreign_content() && EndsForeignContent(name, kind)) open_.pop_back();
    return in_foreign_content() || kind.tag == Tag::kSvg || kind.tag == Tag::kMath;
  }

  // Ends what the start of this HTML element ends, as <li> does the last <li>.
  void EndSibling(absl::string_view name, ElementKind kind) {
    if (kind.has_optional_end || kind.tag == Tag::kA) PopTo(name, /*past_blocks=*/false);
  }

  void Push(absl::string_view name, ElementKind kind, bool is_foreign) {
    open_.emplace_back() = {name, kind, is_foreign && !LetsHtmlIn(name)};
  }

  void MeetEndTag(absl::string_view name, ElementKind kind) {
    if (!open_.empty() && IsIdentical(open_.back().name, name)) return open_.pop_back();
    PopTo(name, /*past_blocks=*/kind.is_block || kind.tag == Tag::kTemplate);
  }

 private:
  struct OpenElement {
    absl::string_view name;
    ElementKind kind;
    bool holds_foreign_content = false;
  };

  static bool IsIdentical(absl::string_view a, absl::string_view b) {
    return a.data() == b.data() && a.size() == b.size();
  }

  // Bit 5 is all that tells a letter's cases apart.
  static bool IsSame(absl::string_view a, absl::string_view b) {
    return a.size() == b.size() && (a[0] | ' ') == (b[0] | ' ') &&
           (a.data() == b.data() || absl::EqualsIgnoreCase(a, b));
  }

  static bool EndsForeignContent(absl::string_view name, ElementKind kind) {
    return (kind.is_block && kind.tag != Tag::kTitle) || kind.tag == Tag::kImg ||
           kind.tag == Tag::kMeta || IsSame(name, "span");
  }

  static bool LetsHtmlIn(absl::string_view name) {
    return IsSame(name, "foreignobject") || IsSame(name, "desc") || IsSame(name, "title") ||
           IsSame(name, "mtext");
  }

  void PopTo(absl::string_view name, bool past_blocks) {
    for (size_t i = open_.size(); i-- > 0;) {
      if (IsSame(open_[i].name, name)) return open_.resize(i);
      if (!past_blocks && open_[i].kind.is_block && !open_[i].kind.has_optional_end) return;
    }
  }

  std::vector<OpenElement> open_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_GUMBO_NESTING_ESTIMATE_H_
