#ifndef PARALLAX_EXTRACTOR_CONTENT_WRITERS_PLAIN_TEXT_H_
#define PARALLAX_EXTRACTOR_CONTENT_WRITERS_PLAIN_TEXT_H_

#include <string>

#include "extractor/content/blocks/block_model.h"

namespace parallax::extractor {

// The selected blocks, one to a line, with no line break at the end. Code keeps its lines and
// indentation, and a table's row is one line with tabs between its cells.
std::string WritePlainText(const BlockModel& model, const Selection& selected);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_WRITERS_PLAIN_TEXT_H_
