#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_FURNITURE_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_FURNITURE_H_

#include <cstdint>
#include <vector>

#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/page_measures.h"

namespace parallax::extractor {

// How sure the rules are that something is no part of the main content.
enum class Furniture : uint8_t {
  kNo,
  // Enough on a plain page. On others the trained model judges better.
  kLikely,
  // Menus, dialogs, share bars, related boxes, footers and an article's comments.
  kCertain,
};

// The verdict on each box of the model, which is never milder than that on its parent.
std::vector<Furniture> FindFurniture(const BlockModel& model, const PageMeasures& measures);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_FURNITURE_H_
