#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_TAG_RULES_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_TAG_RULES_H_

#include <cstdint>
#include <string>

#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Elements that tree construction treats alike.
enum class TagGroup : uint8_t {
  kOrdinary,
  kHtml,
  kHead,
  kBody,
  kHeadVoid,
  kHeadText,
  kNoscript,
  kTemplate,
  kBlock,
  kParagraph,
  kHeading,
  kPre,
  kForm,
  kListItem,
  kDefinition,
  kButton,
  kFormatting,
  kObject,
  kInlineVoid,
  kMediaVoid,
  kRule,
  kBodyText,
  kSelect,
  kOption,
  kOptionGroup,
  kRubyText,
  kForeignRoot,
  // SVG and MathML elements that may hold HTML.
  kIntegrationPoint,
  kLeftToGumbo,
  kTable,
  // The parts of a table come last.
  kCaption,
  kColumnGroup,
  kColumn,
  kRowGroup,
  kRow,
  kCell,
};

// What tree construction knows of a name. Where Gumbo departs from the standard, so does this.
struct TagRule {
  bool is_table_part() const { return group >= TagGroup::kCaption; }
  // A table, or a part of one that holds no content.
  bool holds_only_cells() const {
    return group == TagGroup::kTable || (is_table_part() && !sets_marker);
  }

  // Lower-case.
  absl::string_view name;
  ElementKind kind;
  // An end tag matches the elements with its id. All names that Gumbo does not know have 0.
  uint8_t id = 0;
  TagGroup group = TagGroup::kOrdinary;
  // These are the standard's terms.
  bool is_special = false;
  bool limits_scope = false;
  bool sets_marker = false;
  bool has_implied_end = false;
  // When such an element is the innermost, its end tag ends it and does nothing else.
  bool ends_plainly = true;
};

// The rules for the names of one document.
class TagRules {
 public:
  // `name` is lower-case and not empty. The result lasts as long as this object.
  const TagRule& Of(absl::string_view name);

 private:
  absl::node_hash_map<std::string, TagRule> unknown_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_TAG_RULES_H_
