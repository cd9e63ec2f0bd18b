#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_MAIN_BLOCKS_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_MAIN_BLOCKS_H_

#include <vector>

#include "extractor/content/blocks/block_model.h"

namespace parallax::extractor {

struct MainBlocks {
  Selection selected;
  // The page has no other text than its furniture, so that is selected.
  bool is_furniture = false;
};

// Chooses what a reader came for. If the model has any text, so has the selection. Main texts are
// hashed and stored, so a change to the choice needs a new facts version. In training,
// `scores` stands in for those of `ScoreBlocks`.
MainBlocks SelectMainBlocks(const BlockModel& model, std::vector<float> scores = {});

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_MAIN_BLOCKS_H_
