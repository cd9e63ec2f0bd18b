#ifndef PARALLAX_EXTRACTOR_CONTENT_WORDS_H_
#define PARALLAX_EXTRACTOR_CONTENT_WORDS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace parallax::extractor {

// Appends a hash of each word of valid UTF-8 `text`. A word is a run between Unicode spaces that
// holds a letter or a digit; runs in scripts that are written without spaces are segmented.
// Sketches are stored, so the hash never changes.
void HashWords(absl::string_view text, std::vector<uint64_t>& hashes);

// How many hashes that would be.
size_t CountWords(absl::string_view text);

// `Pass.text_sketch` of a text with these words.
std::string SketchOf(absl::Span<const uint64_t> words);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_WORDS_H_
