#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_FOREST_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_FOREST_H_

#include "extractor/content/selection/features.h"

namespace parallax::extractor {

// The probability that a block is main content, by gradient-boosted trees.
float Score(const Features& features);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_FOREST_H_
