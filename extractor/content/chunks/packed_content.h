#ifndef PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PACKED_CONTENT_H_
#define PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PACKED_CONTENT_H_

#include <cstddef>

#include "absl/strings/string_view.h"
#include "extractor/content/writers/markdown.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// A document's text, Markdown and chunks, as they are stored. Its `text_hash` and `main_word_count`
// are left for the caller.
internal::ParsedContent PackContent(absl::string_view text, const Markdown& markdown,
                                    size_t chunk_size);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PACKED_CONTENT_H_
