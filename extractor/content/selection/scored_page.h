#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_SCORED_PAGE_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_SCORED_PAGE_H_

#include "absl/types/span.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/furniture.h"
#include "extractor/content/selection/page_measures.h"

namespace parallax::extractor {

// Selects by the trained model, and then mends the structure: a table stays or goes whole, and
// content keeps its headings, its asides and its images. `furniture` has the verdict on each box.
Selection SelectByScores(const BlockModel& model, const PageMeasures& measures,
                         absl::Span<const Furniture> furniture);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_SCORED_PAGE_H_
