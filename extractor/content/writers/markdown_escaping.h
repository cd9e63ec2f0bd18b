#ifndef PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_ESCAPING_H_
#define PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_ESCAPING_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Where Markdown stands, which decides what a line break becomes and what must be escaped.
enum class MarkdownPlace { kParagraph, kHeading, kCell };

// Appends `text` so that a renderer shows it as it is. `out` holds the block's Markdown so far.
void AppendEscaped(absl::string_view text, MarkdownPlace place, std::string& out,
                   bool in_link = false);

// `url` as the destination of a link or an image.
std::string AsDestination(std::string url);

// Backticks, at least `least` of them, that no run of backticks in `code` closes.
std::string FenceFor(absl::string_view code, size_t least);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_ESCAPING_H_
