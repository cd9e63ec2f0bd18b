#ifndef PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PROSE_CUTS_H_
#define PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PROSE_CUTS_H_

#include "absl/strings/string_view.h"
#include "extractor/content/chunks/piece_packer.h"

namespace parallax::extractor {

// Adds one line of inline Markdown: whole if it fits a piece, or else by sentences, then words,
// then characters. A link, a code span or an escape is cut only if no piece could hold it, and no
// cut turns the page's text into HTML.
void AddProse(absl::string_view separator, absl::string_view line, PiecePacker& packer);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PROSE_CUTS_H_
