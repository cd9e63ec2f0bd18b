#ifndef PARALLAX_EXTRACTOR_CONTENT_TEXT_DIFFERENCE_H_
#define PARALLAX_EXTRACTOR_CONTENT_TEXT_DIFFERENCE_H_

#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Sets the count of shared words, and the passages that only one text has. Each text is UTF-8, with
// one block to a line.
void CompareTexts(absl::string_view raw, absl::string_view rendered, v1::RenderFacts& facts);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_TEXT_DIFFERENCE_H_
