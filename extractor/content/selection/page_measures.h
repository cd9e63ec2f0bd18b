#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_PAGE_MEASURES_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_PAGE_MEASURES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "extractor/content/blocks/block_model.h"

namespace parallax::extractor {

// Sums over some blocks. Text is measured in bytes.
struct TextAmount {
  uint32_t unlinked() const { return text - linked; }
  void Add(const TextAmount& other);

  uint32_t text = 0;
  uint32_t linked = 0;
  // The unlinked text of blocks that are long enough to be sentences.
  uint32_t prose = 0;
  uint32_t blocks = 0;
  uint32_t headings = 0;
  uint32_t images = 0;
};

TextAmount AmountOf(const Block& block);

// What kind of page its Open Graph tags or its JSON-LD say that it is.
enum class Genre : uint8_t { kUnknown, kArticle, kProduct, kListing, kThread };

// How much text stands where in a page, and its landmarks.
class PageMeasures {
 public:
  explicit PageMeasures(const BlockModel& model);

  TextAmount Of(Range blocks) const;
  const TextAmount& whole() const { return before_.back(); }

  // The block of the <h1> that names the page.
  std::optional<uint32_t> title() const { return title_; }
  // The box of the main landmark with the most text, or 0.
  uint32_t main() const { return main_; }
  Genre genre() const { return genre_; }

 private:
  // For each block, and for the end, all that comes before.
  std::vector<TextAmount> before_;
  std::optional<uint32_t> title_;
  uint32_t main_ = 0;
  Genre genre_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_PAGE_MEASURES_H_
