#ifndef PARALLAX_EXTRACTOR_HTML_GUMBO_TAG_SCANNER_H_
#define PARALLAX_EXTRACTOR_HTML_GUMBO_TAG_SCANNER_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// A start or end tag as it is written.
struct WrittenTag {
  // In the case that the markup has.
  absl::string_view name;
  // The offsets of its "<" and of what follows its ">".
  size_t begin = 0;
  size_t end = 0;
  bool is_end_tag = false;
  bool is_self_closing = false;
  // The attributes without a value whose name came earlier in the tag.
  std::vector<absl::string_view> bare_repeats;
};

// The length of the comment that `markup` starts with, from its "<!--".
size_t CommentLength(absl::string_view markup);

// Finds the tags of a document as the HTML tokenizer does, and decodes nothing. Accepts any input.
class TagScanner {
 public:
  explicit TagScanner(absl::string_view html) : html_(html) {}

  // Empty at the end. CDATA sections exist only `in_foreign_content`, which is SVG and MathML.
  std::optional<WrittenTag> Next(bool in_foreign_content);

  // Passes over the content of the raw text element that just started, and returns it. `name` is
  // lower-case.
  absl::string_view SkipRawText(absl::string_view name);

 private:
  std::optional<WrittenTag> ReadTag(size_t begin, bool is_end_tag);
  void ReadAttribute(WrittenTag& tag);
  void SkipAttributeValue();
  void SkipPast(absl::string_view end);
  // Whether `opening` and then the whole tag name `name` stand at `offset`.
  bool IsTagAt(size_t offset, absl::string_view opening, absl::string_view name) const;
  size_t FindEndTag(absl::string_view name) const;
  size_t FindScriptEnd() const;

  absl::string_view html_;
  size_t at_ = 0;
  // Of the current tag.
  std::vector<absl::string_view> attribute_names_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_GUMBO_TAG_SCANNER_H_
