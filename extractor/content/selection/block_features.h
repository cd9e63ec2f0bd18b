#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_BLOCK_FEATURES_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_BLOCK_FEATURES_H_

#include <array>
#include <cstdint>
#include <vector>

#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/features.h"
#include "extractor/content/selection/lexicon.h"
#include "extractor/content/selection/page_measures.h"
#include "extractor/content/selection/text_cues.h"
#include "extractor/content/selection/wording.h"

namespace parallax::extractor {

// Describes each block of a page by its text, its neighbours, the boxes around it and the page.
// The model and the measures must outlive it.
class BlockFeatures {
 public:
  BlockFeatures(const BlockModel& model, const PageMeasures& measures, const Lexicons& lexicons);

  // `block` has text.
  Features Of(uint32_t block) const;

 private:
  struct BoxTraits {
    // For each hint, 0 or the share of the page's text in the innermost box that has it.
    std::array<uint8_t, kHintCount> hint_shares = {};
    // The innermost box around it that holds more text.
    uint32_t wider = 0;
    uint32_t depth = 0;
    // How many children of its parent have its shape, and the most of any box with the same text.
    uint32_t repeats = 0;
    // The innermost box that is one of a series and has several blocks, such as a card or a post.
    uint32_t record = 0;
    // The innermost box that holds the page's title too.
    uint32_t with_title = 0;
    // The prose of the blocks closest beneath it.
    uint32_t near_prose = 0;
    // In `families_`.
    uint32_t family = 0;
  };

  struct BlockTraits {
    // The nearest blocks with text, and the last heading. A block that has none names itself.
    uint32_t previous = 0;
    uint32_t next = 0;
    uint32_t heading = 0;
    // How many blocks before it, and how many in all, have the same text.
    uint32_t earlier_copies = 0;
    uint32_t copies = 0;
    Cue cue = Cue::kNone;
  };

  void DescribeBoxes();
  void DescribeBlocks();
  void DescribePage();
  void AddText(uint32_t block, Features& features) const;
  void AddNeighbours(uint32_t block, Features& features) const;
  void AddBoxes(uint32_t block, Features& features) const;
  void AddPosition(uint32_t block, Features& features) const;
  void AddWording(uint32_t block, Features& features) const;
  void AddAmount(const TextAmount& amount, Features& features) const;
  Range Around(uint32_t block, uint32_t before, uint32_t after) const;
  TextAmount AmountIn(uint32_t box) const { return measures_.Of(model_.boxes[box].blocks); }
  // The innermost box that holds other text than the block's.
  uint32_t GroupOf(uint32_t block) const;

  const BlockModel& model_;
  const PageMeasures& measures_;
  const Wording wording_;
  std::vector<BoxTraits> boxes_;
  std::vector<BlockTraits> blocks_;
  // The blocks whose box, and the two boxes around that, have the same shapes.
  std::vector<TextAmount> families_;
  // The box with the most `near_prose`.
  uint32_t densest_ = 0;
  Features page_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_BLOCK_FEATURES_H_
