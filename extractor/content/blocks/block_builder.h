#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_BUILDER_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/blocks/block_text.h"
#include "extractor/content/blocks/element_traits.h"
#include "extractor/content/blocks/tables.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// What the user says of an element.
enum class Mark : uint8_t { kNone, kContent, kDropped };

// Builds a block model from elements and text in document order, as `DocumentEvents` has them.
class BlockBuilder {
 public:
  BlockBuilder();
  BlockBuilder(const BlockBuilder&) = delete;
  BlockBuilder& operator=(const BlockBuilder&) = delete;

  void Open(const Element& element, Mark mark);
  void Text(absl::string_view text);
  void Close();

  // False in the head, and within scripts, templates and dropped elements.
  bool takes_text() const { return skipped_depth_ == 0 && open_.back().inherited.boundary != 0; }

  // Call it once, after the last event.
  BlockModel Finish() &&;

 private:
  // What an element hands down to those within it.
  struct Inherited {
    // In `open_`: the innermost element that bounds blocks, and the innermost list.
    uint32_t boundary = 0;
    uint32_t list = 0;
    Range href;
    Range language;
    Hints inline_hints;
    Range inline_classes;
    Style style = Style::kPlain;
    uint8_t heading_level = 0;
    bool in_code = false;
    bool in_bare_section = false;
  };

  struct OpenElement {
    Inherited inherited;
    // It joins the model once a block within it is complete, and then has `box_index`.
    Box box;
    uint32_t box_index = 0;
    // The size of the model's text when it opened.
    uint32_t text_begin = 0;
    // Of a numbered list.
    uint32_t next_number = 0;
    bool is_boundary = false;
    bool has_grid = false;
    bool links_within_page = false;
  };

  bool Skips(const Element& element, Mark mark);
  void ReadHeadElement(const Element& element);
  void OpenInCode(const Element& element);
  void OpenOutsideCode(const Element& element, bool is_marked);
  void ReadStructure(const Element& element, OpenElement& opened);
  void ReadLink(const Element& element, OpenElement& opened);
  void ReadImage(const Element& element);
  void BreakLine();
  bool IsDecoration(const OpenElement& closing) const;
  void EndBlock();

  BlockModel model_;
  BlockText text_;
  TraitReader traits_;
  // The first entry stands for the document.
  std::vector<OpenElement> open_;
  // How many of `open_`, from the first, have a box in the model.
  size_t boxed_ = 1;
  std::vector<TableGrid> grids_;
  Hints block_hints_;
  Range block_classes_;
  // The depth within an element whose content counts for nothing.
  uint32_t skipped_depth_ = 0;
  // How many of the open elements are within code, and so not in `open_`.
  uint32_t code_depth_ = 0;
  // Where the text of the skipped element goes, if anywhere.
  std::string* head_text_ = nullptr;
  // Whether an element has closed since the last text, and whether another has opened after that.
  bool follows_close_ = false;
  bool follows_sibling_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_BUILDER_H_
