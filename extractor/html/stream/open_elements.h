#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_OPEN_ELEMENTS_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_OPEN_ELEMENTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "extractor/html/element.h"
#include "extractor/html/stream/markup_reader.h"
#include "extractor/html/stream/tag_rules.h"

namespace parallax::extractor {

// The standard's stack of open elements and its list of active formatting elements. Each push and
// pop is an event. Events cannot be taken back, so it gives up where the standard moves nodes.
class OpenElements {
 public:
  struct Entry {
    const TagRule* rule = nullptr;
    size_t offset = 0;
    Namespace space = Namespace::kHtml;
    // Of this element and those around it.
    bool has_paragraph_in_scope = false;
    bool in_select = false;
    bool in_template = false;
    // It is an HTML element in which content goes where it is written: no table, row or <select>.
    bool takes_content = false;
    // How many elements end with it: itself, and parents that were taken off the stack.
    uint32_t closes = 1;
  };

  // The outermost `silent_depth` elements make no events. The references must outlive this.
  OpenElements(MarkupReader& reader, DocumentEvents& events, size_t base_offset,
               size_t silent_depth)
      : reader_(reader), events_(events), base_offset_(base_offset), silent_depth_(silent_depth) {}

  void GiveUp() { gave_up_ = true; }
  bool gave_up() const { return gave_up_; }

  size_t size() const { return stack_.size(); }
  const Entry& operator[](size_t index) const { return stack_[index]; }
  const Entry& top() const { return stack_.back(); }
  bool TopIs(TagGroup group) const { return top().rule->group == group; }
  bool in_foreign_content() const { return !stack_.empty() && top().space != Namespace::kHtml; }

  // The index of the innermost element that `matches`, unless one that `stops` lies within it.
  template <typename Matches, typename Stops>
  std::optional<size_t> Find(Matches matches, Stops stops) const {
    for (size_t i = stack_.size(); i-- > 0;) {
      if (matches(*stack_[i].rule)) return i;
      if (stops(*stack_[i].rule)) break;
    }
    return std::nullopt;
  }
  std::optional<size_t> FindInScope(TagGroup group) const;

  void Open(const TagRule& rule, absl::Span<const Attribute> attributes, size_t offset,
            Namespace space = Namespace::kHtml);
  void Push(const MarkupToken& tag, Namespace space = Namespace::kHtml) {
    Open(*tag.rule, tag.attributes, tag.offset, space);
  }
  void PushImplied(const TagRule& rule) { Open(rule, {}, 0, Namespace::kHtml); }
  void Text(absl::string_view text) {
    if (TopIs(TagGroup::kForm)) ends_in_words_ |= !absl::c_all_of(text, IsHtmlSpace);
    events_.Text(text);
  }
  void Pop();
  // Pops the element at `index`, if there is one, and all within it.
  void PopThrough(std::optional<size_t> index);
  void PopAll();
  // Takes a <form> off the stack. What is open within it stays so.
  void RemoveForm(size_t index);

  void PushFormatting(const MarkupToken& tag);
  void EndFormatting(const TagRule& rule);
  // Opens anew the formatting elements that were closed by others' end tags.
  void ReopenFormatting() {
    if (!formatting_.empty() && !formatting_.back().is_open) ReopenClosed();
  }

 private:
  struct Formatting {
    // Null for a marker.
    const TagRule* rule = nullptr;
    size_t offset = 0;
    bool is_open = true;
  };

  void ReopenClosed();
  size_t CountFormatting(const TagRule& rule) const;

  MarkupReader& reader_;
  DocumentEvents& events_;
  const size_t base_offset_;
  const size_t silent_depth_;
  std::vector<Entry> stack_;
  std::vector<Formatting> formatting_;
  // There has been more than whitespace since the last push or pop.
  bool ends_in_words_ = false;
  bool gave_up_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_OPEN_ELEMENTS_H_
