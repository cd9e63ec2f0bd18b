#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_SCORED_PAGE_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_SCORED_PAGE_H_

#include <vector>

#include "absl/types/span.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/furniture.h"
#include "extractor/content/selection/page_measures.h"

namespace parallax::extractor {

// For each block, the trained model's probability that it is main content. `furniture` has the
// verdict on each box.
std::vector<float> ScoreBlocks(const BlockModel& model, const PageMeasures& measures,
                               absl::Span<const Furniture> furniture);

// Selects by those, and then mends the structure: a table or a simple list stays or goes whole, and
// content keeps its headings, its asides and its images.
Selection SelectByScores(const BlockModel& model, const PageMeasures& measures,
                         absl::Span<const Furniture> furniture, std::vector<float> scores);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_SCORED_PAGE_H_
