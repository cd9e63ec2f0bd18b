#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_MODEL_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_MODEL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "extractor/content/blocks/hints.h"

namespace parallax::extractor {

// The indices from `begin` up to, and without, `end`.
struct Range {
  uint32_t size() const { return end - begin; }
  bool Contains(uint32_t index) const { return begin <= index && index < end; }

  uint32_t begin = 0;
  uint32_t end = 0;
};

enum class BoxKind : uint8_t {
  kGeneric,
  kParagraph,
  kHeading,
  kCode,
  kQuote,
  kList,
  kItem,
  kDefinition,
  kCaption,
  // A table that only lays out a page is `kGeneric`, and so are its rows and cells.
  kTable,
  kRow,
  kCell,
};

// An element that holds at least one whole block.
struct Box {
  uint32_t parent = 0;
  // All the blocks within it, at any depth.
  Range blocks;
  // A heading's level, an item's number (0 for a bullet), a cell's column, or a table's columns.
  uint32_t number = 0;
  // Equal for boxes with the same tag and classes.
  uint64_t shape = 0;
  // In `BlockModel::attributes`. An id is left out where it tells a subject and no purpose.
  Range classes;
  Range id;
  Hints hints;
  BoxKind kind = BoxKind::kGeneric;
  bool is_header_cell = false;
  // The user named it as main content.
  bool is_marked = false;
};

enum class Style : uint8_t { kPlain, kEmphasis, kStrong, kCode, kImage };

// A stretch of a block with one style and one link. Its ranges of attributes are as written.
struct Run {
  // In `BlockModel::text`, but an image's alternative text is in `BlockModel::attributes`.
  Range text;
  Range href;
  Range image_source;
  Style style = Style::kPlain;
};

// Text and images between two block boundaries. The text is trimmed and collapsed, with a line
// break for <br>, unless it is code. It is empty if the block has only images.
struct Block {
  // The innermost box around it.
  uint32_t box = 0;
  Range text;
  Range runs;
  // Of code, in `BlockModel::attributes`.
  Range language;
  // How many bytes of the text are in links, and in how many links.
  uint32_t linked_bytes = 0;
  uint32_t links = 0;
  // Of the inline elements around its first word: all their hints, and the innermost classes.
  Hints hints;
  Range classes;
  // 1 to 6 within a heading.
  uint8_t heading_level = 0;
  bool is_code = false;
};

// What the head says of the page.
struct PageHead {
  std::string title;
  std::string description;
  std::string open_graph_type;
  // The start of its JSON-LD, wherever that stands.
  std::string linked_data;
};

// The body of a document as blocks in nested boxes, both in document order. Box 0 stands for the
// document and is its own parent. Its size is linear in that of the markup.
struct BlockModel {
  absl::string_view Text(Range range) const { return {text.data() + range.begin, range.size()}; }
  absl::string_view Attribute(Range range) const {
    return {attributes.data() + range.begin, range.size()};
  }
  Range KeepAttribute(absl::string_view attribute) {
    const auto begin = static_cast<uint32_t>(attributes.size());
    attributes.append(attribute.data(), attribute.size());
    return {begin, static_cast<uint32_t>(attributes.size())};
  }
  absl::Span<const Run> RunsOf(const Block& block) const {
    return {runs.data() + block.runs.begin, block.runs.size()};
  }

  std::vector<Box> boxes;
  std::vector<Block> blocks;
  std::vector<Run> runs;
  std::string text;
  std::string attributes;
  PageHead head;
  // The blocks are those of <noscript>, because the body itself is an empty shell.
  bool is_of_noscript = false;
};

// For each block of a model, whether it is main content.
using Selection = std::vector<bool>;

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_MODEL_H_
