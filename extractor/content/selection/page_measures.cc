#include "extractor/content/selection/page_measures.h"

#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {
namespace {

constexpr uint32_t kShortestProse = 70;
// Only so much of a heading and of the <title> is compared.
constexpr size_t kHeadingStart = 24;
constexpr size_t kTitleStart = 300;

// Sites put their own name in an <h1> too, as a link to the home page or as a short text.
std::optional<uint32_t> FindTitle(const BlockModel& model, Range main) {
  const absl::string_view title = absl::string_view(model.head.title).substr(0, kTitleStart);
  std::optional<uint32_t> best;
  int best_rank = -1;
  for (uint32_t i = 0; i < model.blocks.size(); ++i) {
    const Block& block = model.blocks[i];
    if (block.heading_level != 1 || block.text.size() == 0) continue;
    const absl::string_view start = model.Text(block.text).substr(0, kHeadingStart);
    const int rank = main.Contains(i) + (block.links == 0) + (start.size() == kHeadingStart) +
                     absl::StrContains(title, start);
    if (rank <= best_rank) continue;
    best = i;
    best_rank = rank;
  }
  return best;
}

// A thread or a listing often calls itself an article or names products too, so those come first.
Genre FindGenre(const PageHead& head) {
  constexpr std::pair<const char*, Genre> kTypeEndings[] = {
      {"ForumPosting\"", Genre::kThread},    {"QAPage\"", Genre::kThread},
      {"CollectionPage\"", Genre::kListing}, {"Article\"", Genre::kArticle},
      {"BlogPosting\"", Genre::kArticle},    {"\"ItemList\"", Genre::kListing},
      {"\"Product\"", Genre::kProduct}};
  for (const auto& [ending, genre] : kTypeEndings) {
    if (absl::StrContains(head.linked_data, ending)) return genre;
  }
  if (absl::StartsWith(head.open_graph_type, "product")) return Genre::kProduct;
  return head.open_graph_type == "article" ? Genre::kArticle : Genre::kUnknown;
}

}  // namespace

void TextAmount::Add(const TextAmount& other) {
  text += other.text;
  linked += other.linked;
  prose += other.prose;
  blocks += other.blocks;
  headings += other.headings;
  images += other.images;
}

TextAmount AmountOf(const Block& block) {
  if (block.text.size() == 0) return {.images = 1};
  const uint32_t unlinked = block.text.size() - block.linked_bytes;
  return {.text = block.text.size(),
          .linked = block.linked_bytes,
          .prose = unlinked >= kShortestProse ? unlinked : 0,
          .blocks = 1,
          .headings = block.heading_level > 0};
}

PageMeasures::PageMeasures(const BlockModel& model)
    : before_(model.blocks.size() + 1), genre_(FindGenre(model.head)) {
  for (size_t i = 0; i < model.blocks.size(); ++i) {
    before_[i + 1] = before_[i];
    before_[i + 1].Add(AmountOf(model.blocks[i]));
  }
  uint32_t most_text = 0;
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    const Box& box = model.boxes[i];
    if (!box.hints.Has(Hint::kMainLandmark) || Of(box.blocks).text <= most_text) continue;
    most_text = Of(box.blocks).text;
    main_ = i;
  }
  title_ = FindTitle(model, model.boxes[main_].blocks);
}

TextAmount PageMeasures::Of(Range blocks) const {
  const TextAmount& from = before_[blocks.begin];
  const TextAmount& to = before_[blocks.end];
  return {to.text - from.text,     to.linked - from.linked,     to.prose - from.prose,
          to.blocks - from.blocks, to.headings - from.headings, to.images - from.images};
}

}  // namespace parallax::extractor
