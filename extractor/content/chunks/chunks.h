#ifndef PARALLAX_EXTRACTOR_CONTENT_CHUNKS_CHUNKS_H_
#define PARALLAX_EXTRACTOR_CONTENT_CHUNKS_CHUNKS_H_

#include <cstddef>

#include "extractor/content/writers/markdown.h"
#include "parallax/internal/content.pb.h"

namespace parallax::extractor {

// A change that replaces this many ids still fits in a message of 4 MiB.
inline constexpr size_t kMaxChunks = 50'000;

// Cuts `markdown` at headings, then between blocks, into chunks of at most `size` characters, and
// adds them and their headings to `content`. False if those after `kMaxChunks` are left out.
bool AddChunks(const Markdown& markdown, size_t size, internal::Content& content);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_CHUNKS_CHUNKS_H_
