#ifndef PARALLAX_EXTRACTOR_FACTS_LINKS_H_
#define PARALLAX_EXTRACTOR_FACTS_LINKS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "extractor/facts/details/link_details.h"
#include "extractor/facts/element_context.h"
#include "extractor/facts/element_text.h"
#include "extractor/facts/link_base.h"
#include "extractor/facts/resolved_link.h"
#include "extractor/html/element.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Gathers <a> and <area> links. They are resolved at the end, when the base is known.
class Links {
 public:
  void Open(const Element& element, const ElementContext& context);
  void Text(absl::string_view text, const ElementContext& context) {
    if (anchor_text_.is_open()) anchor_text_.Text(text, context);
  }
  void BreakWord() { anchor_text_.BreakWord(); }
  void Close(const ElementContext& context) {
    if (anchor_text_.EndsAt(context)) EndAnchor();
    if (context.depth == hidden_depth_) hidden_depth_ = 0;
  }

  // Sets the links, their count and their details, and shows each to `visit`. A distinct href is
  // resolved once.
  void Finish(const LinkBase& base, Anchors anchors, internal::ParsedDocument& document,
              absl::FunctionRef<void(const ResolvedLink&)> visit) const;

 private:
  // A part of `strings_`.
  struct Slice {
    size_t offset = 0;
    size_t size = 0;
  };
  struct WrittenLink {
    Slice href;
    Slice rel;
    Slice text;
    bool in_noscript = false;
    v1::Landmark place = v1::LANDMARK_BODY;
    LinkTraits traits;
  };

  void Add(const Element& element, absl::string_view href, const ElementContext& context);
  void EndAnchor();
  Slice Keep(absl::string_view text);
  Slice KeepRel(absl::string_view rel);
  absl::string_view View(Slice slice) const { return {strings_.data() + slice.offset, slice.size}; }

  std::string strings_;
  std::vector<WrittenLink> links_;
  uint32_t anchor_count_ = 0;
  // The open <a>, and its place in `links_`.
  ElementText anchor_text_;
  size_t open_link_ = 0;
  // That of the outermost open element with aria-hidden; else 0.
  uint32_t hidden_depth_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_LINKS_H_
