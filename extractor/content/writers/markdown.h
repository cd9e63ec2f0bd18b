#ifndef PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_H_
#define PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/facts/link_base.h"

namespace parallax::extractor {

// Whole lines of Markdown that hold one heading, paragraph, piece of code or table.
struct MarkdownBlock {
  enum class Kind { kParagraph, kHeading, kCode, kTable };

  Kind kind = Kind::kParagraph;
  // Its bytes in `Markdown::text`, with the marks of the lists and quotes around it and without the
  // last line break. A table's first two lines are its header.
  size_t begin = 0;
  size_t end = 0;
  // How many bytes those marks, or their indentation, take at the start of each line.
  size_t margin = 0;
  // A heading's level, and its words as plain text.
  int level = 0;
  std::string heading;
};

struct Markdown {
  absl::string_view TextOf(const MarkdownBlock& block) const {
    return absl::string_view(text).substr(block.begin, block.end - block.begin);
  }

  // With no line break at the end.
  std::string text;
  std::vector<MarkdownBlock> blocks;
};

// The selected blocks as GitHub-flavoured Markdown. It renders to the words of `WritePlainText`,
// and holds no HTML.
Markdown WriteMarkdown(const BlockModel& model, const Selection& selected, const LinkBase& base);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_H_
