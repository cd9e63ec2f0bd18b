#ifndef PARALLAX_RUNTIME_FACTS_TEXT_SKETCH_H_
#define PARALLAX_RUNTIME_FACTS_TEXT_SKETCH_H_

#include "absl/strings/string_view.h"

namespace parallax::runtime {

// Estimates from two values of `Pass.text_sketch` the share of the word triples of either text that
// both have. 0 if one is empty.
double SketchSimilarity(absl::string_view a, absl::string_view b);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_TEXT_SKETCH_H_
