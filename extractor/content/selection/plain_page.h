#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_PLAIN_PAGE_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_PLAIN_PAGE_H_

#include <optional>

#include "absl/types/span.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/selection/furniture.h"
#include "extractor/content/selection/page_measures.h"

namespace parallax::extractor {

// Selects by rules alone if the page, or its main landmark, has so little layout that everything
// but its furniture is content, as in a manual. `furniture` has the verdict on each box.
std::optional<Selection> SelectOnPlainPage(const BlockModel& model, const PageMeasures& measures,
                                           absl::Span<const Furniture> furniture);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_PLAIN_PAGE_H_
