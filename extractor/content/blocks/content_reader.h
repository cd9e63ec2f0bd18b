#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_CONTENT_READER_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_CONTENT_READER_H_

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "extractor/content/blocks/block_builder.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// What the user says of a document's elements. An element's number is how many `Open` events come
// before its own.
struct ContentMarks {
  // If these hold any text, they are the main content.
  absl::flat_hash_set<uint32_t> content;
  // These are left out, with all that they hold.
  absl::flat_hash_set<uint32_t> dropped;
};

// Turns all the events of one document, from any parser, into its block model, in linear time.
class ContentReader final : public DocumentEvents {
 public:
  explicit ContentReader(ContentMarks marks = {}) : marks_(std::move(marks)) {}

  void HeadWrittenUpTo(size_t) override {}
  void Open(const Element& element) override;
  void Text(absl::string_view text) override { current().Text(text); }
  void Close() override;

  // Call it once, after the last event. If the body is an empty shell for scripts and <noscript>
  // holds the page, the model is of that.
  BlockModel Finish() &&;

 private:
  BlockBuilder& current() { return noscript_depth_ > 0 ? noscript_ : body_; }

  const ContentMarks marks_;
  BlockBuilder body_;
  BlockBuilder noscript_;
  uint32_t elements_ = 0;
  uint32_t noscript_depth_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_CONTENT_READER_H_
