#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_BODY_RULES_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_BODY_RULES_H_

#include <cstddef>
#include <optional>

#include "absl/strings/string_view.h"
#include "extractor/html/stream/markup_reader.h"
#include "extractor/html/stream/open_elements.h"
#include "extractor/html/stream/root_attributes.h"
#include "extractor/html/stream/tag_rules.h"

namespace parallax::extractor {

// The rules of tree construction within <body> and <template>, tables, <select>, SVG and MathML
// included. It makes `open` give up on whatever it leaves out.
class BodyRules {
 public:
  // The arguments must outlive it.
  BodyRules(OpenElements& open, TagRules& rules, DocumentRoots& roots)
      : open_(open), rules_(rules), roots_(roots) {}

  // What comes before the first tag of the document.
  void set_prologue(absl::string_view prologue) { prologue_ = prologue; }

  // Leaves a raw text element open, for the caller to fill and pop.
  void StartTag(const MarkupToken& tag) {
    if (!open_.top().takes_content) return StartElsewhere(tag);
    if (tag.rule->group != TagGroup::kOrdinary) {
      return tag.rule->is_table_part() ? StartTablePart(tag) : StartInBody(tag);
    }
    open_.ReopenFormatting();
    open_.Push(tag);
  }
  void EndTag(const MarkupToken& tag) {
    const OpenElements::Entry& top = open_.top();
    if (top.rule != tag.rule || !top.takes_content || !tag.rule->ends_plainly) return EndAny(tag);
    open_.Pop();
  }
  void Text(absl::string_view text) {
    if (!open_.top().takes_content) return TextElsewhere(text);
    open_.ReopenFormatting();
    open_.Text(text);
  }

  bool IsBetweenCells() const { return open_.top().rule->holds_only_cells(); }

 private:
  void TextElsewhere(absl::string_view text);
  void StartElsewhere(const MarkupToken& tag);
  void StartInBody(const MarkupToken& tag);
  void StartRootAgain(const MarkupToken& tag, RootAttributes& root);
  void StartBlock(const MarkupToken& tag);
  void StartInline(const MarkupToken& tag);
  void StartTablePart(const MarkupToken& tag);
  void StartInTable(const MarkupToken& tag);
  void StartInSelect(const MarkupToken& tag);
  void StartInForeignContent(const MarkupToken& tag);
  void StartForm(const MarkupToken& tag);
  void PushAndPop(const MarkupToken& tag);
  void PushForeign(const MarkupToken& tag, Namespace space);
  // Makes the element at `index` the innermost one, and one of `name`'s group.
  void EnsureTablePart(size_t index, absl::string_view name);

  void EndAny(const MarkupToken& tag);
  void EndInBody(const TagRule& rule);
  void EndTablePart(const TagRule& rule);
  void EndInSelect(const TagRule& rule);
  void EndInForeignContent(const MarkupToken& tag);
  void EndForm();
  void EndParagraph();
  void EndItem(TagGroup group);
  void EndCell();

  bool IsInQuirksMode();

  OpenElements& open_;
  TagRules& rules_;
  DocumentRoots& roots_;
  absl::string_view prologue_;
  std::optional<bool> is_in_quirks_mode_;
  // The offset of the <form> whose end tag is still to come.
  std::optional<size_t> form_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_BODY_RULES_H_
