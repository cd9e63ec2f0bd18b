#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_TEXT_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_TEXT_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "extractor/content/blocks/block_model.h"

namespace parallax::extractor {

// Appends the text and runs of one block after another to a model. Whitespace is held back until
// a word follows it, so the result does not depend on how text is cut into pieces.
class BlockText {
 public:
  explicit BlockText(BlockModel& model) : model_(model) {}

  // Where the current block starts in the model's text.
  uint32_t begin() const { return text_begin_; }
  bool has_words() const { return model_.text.size() > text_begin_; }
  bool ends_in_line_break() const { return gap_ == '\n'; }

  void AddWords(absl::string_view text, Style style, Range href);
  // Keeps all whitespace.
  void AddCode(absl::string_view text);
  void AddImage(Range source, Range alternative, Range href);
  void BreakWord();
  void BreakLine() { gap_ = '\n'; }

  // Takes back what was added to this block since the model's text had `size` bytes.
  void Truncate(uint32_t size);

  // Sets the ranges and link counts of `block`, and starts the next. False if it shows nothing.
  bool Finish(Block& block);

 private:
  void ExtendRun(uint32_t begin, Style style, Range href);
  void TrimCode();

  BlockModel& model_;
  uint32_t text_begin_ = 0;
  uint32_t runs_begin_ = 0;
  // What comes before the next word: a space, a line break or nothing.
  char gap_ = '\0';
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_BLOCK_TEXT_H_
