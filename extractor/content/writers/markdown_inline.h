#ifndef PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_INLINE_H_
#define PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_INLINE_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/writers/markdown_escaping.h"
#include "extractor/facts/link_base.h"
#include "web/url/url.h"

namespace parallax::extractor {

// Writes the text, emphasis, code, links and images within the blocks of one page. The model and
// the base must outlive it.
class InlineMarkdown {
 public:
  InlineMarkdown(const BlockModel& model, const LinkBase& base) : model_(model), base_(base) {}

  // "" if the block has nothing to show. It lasts until the next call.
  absl::string_view Write(const Block& block, MarkdownPlace place);

 private:
  // `runs` share one href.
  void WriteLink(absl::Span<const Run> runs, absl::Span<const Run> following);
  void WriteRun(const Run& run, absl::Span<const Run> following);
  void WriteImage(const Run& image, absl::Span<const Run> following);
  void WriteCode(absl::string_view code);
  void WriteEmphasis(absl::string_view text, absl::string_view mark, absl::string_view next);
  void OpenLink();
  // The destination of an http, https or mailto URL, or else "".
  std::string Destination(Range written);

  const BlockModel& model_;
  const LinkBase& base_;
  size_t url_bytes_ = 0;
  // By the href up to its fragment.
  absl::flat_hash_map<absl::string_view, std::optional<web::Url>> resolved_;

  // Of the block that is being written.
  std::string out_;
  MarkdownPlace place_ = MarkdownPlace::kParagraph;
  bool in_link_ = false;
  // The link's bracket waits for its first word or image.
  bool link_is_pending_ = false;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_WRITERS_MARKDOWN_INLINE_H_
