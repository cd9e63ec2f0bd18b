#include "extractor/content/selection/block_features.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {
namespace {

// How many ever wider boxes around a block describe it.
constexpr int kLevels = 4;
// How much of a block is read for its kinds of characters, and compared with the head's texts.
constexpr size_t kSampleBytes = 200;
constexpr size_t kComparedBytes = 32;

// The hints whose share of a page tells an article from a thread, a shop or a listing.
constexpr Hint kPageHints[] = {Hint::kMainLandmark, Hint::kArticleTag, Hint::kArticleBody,
                               Hint::kComments,     Hint::kProduct,    Hint::kPrice,
                               Hint::kForum,        Hint::kCard,       Hint::kManual};

void AddCharacters(absl::string_view text, Features& features) {
  const absl::string_view sample = text.substr(0, kSampleBytes);
  uint32_t upper = 0, digits = 0, spaces = 0, stops = 0, signs = 0;
  for (const char c : sample) {
    upper += c >= 'A' && c <= 'Z';
    digits += c >= '0' && c <= '9';
    spaces += c == ' ';
    stops += c == '.' || c == ',';
    signs += c == '|' || c == '$' || c == '@' || c == '/' || c == '{';
  }
  for (const uint32_t count : {upper, digits, spaces, stops, signs}) {
    features.AddShare(count, sample.size());
  }
  // 0 for any other end.
  features.Add(static_cast<uint32_t>(absl::string_view(":?!\".").find(text.back()) + 1));
  features.Add(absl::EndsWith(text, "...") || absl::EndsWith(text, "…") ||
               absl::EndsWith(text, "…]"));
}

}  // namespace

BlockFeatures::BlockFeatures(const BlockModel& model, const PageMeasures& measures,
                             const Lexicons& lexicons)
    : model_(model),
      measures_(measures),
      wording_(model, measures, lexicons),
      boxes_(model.boxes.size()),
      blocks_(model.blocks.size()) {
  DescribeBoxes();
  DescribeBlocks();
  DescribePage();
}

void BlockFeatures::DescribeBoxes() {
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, uint32_t> siblings;
  absl::flat_hash_map<std::array<uint64_t, 3>, uint32_t> families;
  for (const Box& box : model_.boxes) ++siblings[{box.parent, box.shape}];
  for (uint32_t i = 1; i < boxes_.size(); ++i) {
    const Box& box = model_.boxes[i];
    const Box& parent = model_.boxes[box.parent];
    const TextAmount amount = AmountIn(i);
    BoxTraits& traits = boxes_[i] = boxes_[box.parent];
    if (AmountIn(box.parent).text > amount.text) {
      traits.wider = box.parent;
      traits.repeats = 0;
      ++traits.depth;
    }
    traits.repeats = std::max(traits.repeats, siblings[{box.parent, box.shape}]);
    if (traits.repeats >= 3 && box.blocks.size() >= 2) traits.record = i;
    if (measures_.title() && box.blocks.Contains(*measures_.title())) traits.with_title = i;
    const uint32_t share = std::max(2U, Features::Share(amount.text, measures_.whole().text));
    for (uint64_t bits = box.hints.bits; bits != 0; bits &= bits - 1) {
      traits.hint_shares[std::countr_zero(bits)] = static_cast<uint8_t>(share);
    }
    const std::array shapes = {box.shape, parent.shape, model_.boxes[parent.parent].shape};
    traits.family = families.try_emplace(shapes, families.size() + 1).first->second;
  }
  families_.resize(families.size() + 1);
}

void BlockFeatures::DescribeBlocks() {
  absl::flat_hash_map<absl::string_view, uint32_t> copies;
  std::optional<uint32_t> previous, heading;
  for (uint32_t i = 0; i < blocks_.size(); ++i) {
    const Block& block = model_.blocks[i];
    const TextAmount amount = AmountOf(block);
    if (amount.text == 0) continue;
    if (block.heading_level > 0) heading = i;
    blocks_[i] = {.previous = previous.value_or(i),
                  .next = i,
                  .heading = heading.value_or(i),
                  .earlier_copies = copies[model_.Text(block.text)]++,
                  .cue = CueOf(model_.Text(block.text))};
    if (previous) blocks_[*previous].next = i;
    previous = i;
    families_[boxes_[block.box].family].Add(amount);
    const uint32_t group = GroupOf(i);
    boxes_[group].near_prose += amount.prose;
    if (group != 0) boxes_[boxes_[group].wider].near_prose += amount.prose / 2;
  }
  for (uint32_t i = 0; i < blocks_.size(); ++i) {
    blocks_[i].copies = copies[model_.Text(model_.blocks[i].text)];
  }
  densest_ = static_cast<uint32_t>(std::ranges::max_element(boxes_, {}, &BoxTraits::near_prose) -
                                   boxes_.begin());
}

void BlockFeatures::DescribePage() {
  const TextAmount& whole = measures_.whole();
  page_.AddCount(whole.prose);
  page_.AddShare(whole.linked, whole.text);
  page_.AddShare(whole.prose, whole.text);
  page_.AddShare(AmountIn(densest_).prose, whole.prose);
  page_.AddCount(boxes_[densest_].near_prose);
  page_.Add(absl::StartsWith(model_.head.open_graph_type, "product")
                ? 2
                : model_.head.open_graph_type == "article");
  for (const Genre genre : {Genre::kArticle, Genre::kProduct, Genre::kListing, Genre::kThread}) {
    page_.Add(measures_.genre() == genre);
  }
  wording_.AddMeans(model_.boxes[0].blocks, page_);
  for (const Hint hint : kPageHints) {
    uint32_t text = 0;
    for (const Block& block : model_.blocks) {
      const uint8_t share = boxes_[block.box].hint_shares[static_cast<size_t>(hint)];
      if (share > 0 || block.hints.Has(hint)) text += block.text.size();
    }
    page_.AddShare(text, whole.text);
  }
}

uint32_t BlockFeatures::GroupOf(uint32_t block) const {
  const uint32_t box = model_.blocks[block].box;
  return AmountIn(box).blocks > 1 ? box : boxes_[box].wider;
}

Range BlockFeatures::Around(uint32_t block, uint32_t before, uint32_t after) const {
  return {block - std::min(block, before),
          std::min(block + after, static_cast<uint32_t>(blocks_.size()))};
}

Features BlockFeatures::Of(uint32_t block) const {
  Features features = page_;
  AddText(block, features);
  AddNeighbours(block, features);
  AddBoxes(block, features);
  AddPosition(block, features);
  AddWording(block, features);
  return features;
}

void BlockFeatures::AddText(uint32_t index, Features& features) const {
  const Block& block = model_.blocks[index];
  const absl::string_view text = model_.Text(block.text);
  features.AddCount(block.text.size());
  features.AddShare(block.linked_bytes, text.size());
  features.Add(block.links);
  features.Add(block.heading_level);
  features.Add(static_cast<uint32_t>(model_.boxes[block.box].kind));
  features.Add(static_cast<uint32_t>(blocks_[index].cue));
  features.Add(blocks_[index].earlier_copies);
  features.Add(blocks_[index].copies);
  AddCharacters(text, features);
  uint32_t emphasised = 0, strong = 0, within_page = 0;
  for (const Run& run : model_.RunsOf(block)) {
    if (run.style == Style::kEmphasis) emphasised += run.text.size();
    if (run.style == Style::kStrong) strong += run.text.size();
    within_page += absl::StartsWith(model_.Attribute(run.href), "#");
  }
  features.AddShare(emphasised, text.size());
  features.AddShare(strong, text.size());
  features.Add(within_page);
  for (const absl::string_view told : {model_.head.title, model_.head.description}) {
    const absl::string_view start = text.substr(0, kComparedBytes);
    features.Add(absl::StrContains(told.substr(0, kSampleBytes), start) ? start.size() : 0);
  }
}

void BlockFeatures::AddNeighbours(uint32_t index, Features& features) const {
  const BlockTraits& traits = blocks_[index];
  for (const uint32_t other : {traits.previous, traits.next, traits.heading}) {
    const Block& block = model_.blocks[other];
    features.AddCount(block.text.size());
    features.AddShare(block.linked_bytes, block.text.size());
    features.Add(block.heading_level);
    features.Add(static_cast<uint32_t>(blocks_[other].cue));
    features.AddCount(std::max(index, other) - std::min(index, other));
    features.Add(model_.boxes[GroupOf(index)].blocks.Contains(other));
  }
  for (const Range range : {Around(index, 6, 0), Around(index + 1, 0, 6)}) {
    const TextAmount amount = measures_.Of(range);
    features.AddCount(amount.prose);
    features.AddShare(amount.linked, amount.text);
  }
}

void BlockFeatures::AddAmount(const TextAmount& amount, Features& features) const {
  features.AddCount(amount.blocks);
  features.AddCount(amount.text / std::max(amount.blocks, 1U));
  features.AddShare(amount.linked, amount.text);
  features.AddShare(amount.unlinked(), measures_.whole().unlinked());
  features.AddShare(amount.headings, amount.blocks);
}

void BlockFeatures::AddBoxes(uint32_t index, Features& features) const {
  const Block& block = model_.blocks[index];
  const BoxTraits& own = boxes_[block.box];
  for (int hint = 0; hint < kHintCount; ++hint) {
    features.Add(block.hints.Has(static_cast<Hint>(hint)) ? 1 : own.hint_shares[hint]);
  }
  features.Add(own.depth);
  features.AddCount(own.repeats);
  AddAmount(families_[own.family], features);
  const auto add_box = [&](uint32_t box) {
    const TextAmount amount = AmountIn(box);
    AddAmount(amount, features);
    features.AddShare(amount.images, amount.blocks + amount.images);
    features.AddCount(boxes_[box].repeats);
    features.AddShare(boxes_[box].near_prose, boxes_[densest_].near_prose);
    features.AddShare(index - model_.boxes[box].blocks.begin, model_.boxes[box].blocks.size() - 1);
  };
  add_box(own.record);
  uint32_t box = GroupOf(index);
  for (int level = 0; level < kLevels; ++level, box = boxes_[box].wider) add_box(box);
}

void BlockFeatures::AddPosition(uint32_t index, Features& features) const {
  const TextAmount& whole = measures_.whole();
  const TextAmount before = measures_.Of({0, index});
  features.AddShare(before.blocks, whole.blocks);
  features.AddShare(before.prose, whole.prose);
  features.AddCount(whole.prose - before.prose);

  const uint32_t title = measures_.title().value_or(0);
  const uint32_t with_title = boxes_[model_.blocks[index].box].with_title;
  features.Add(!measures_.title() ? 0 : index < title ? 1 : index == title ? 2 : 3);
  features.AddCount(std::max(index, title) - std::min(index, title));
  features.AddShare(AmountIn(with_title).text, whole.text);
  features.Add(boxes_[model_.blocks[index].box].depth - boxes_[with_title].depth);

  const Range densest = model_.boxes[densest_].blocks;
  features.AddCount(index < densest.begin ? densest.begin - index : 0);
  features.AddCount(index >= densest.end ? index + 1 - densest.end : 0);
  features.Add(model_.boxes[with_title].blocks.Contains(densest.begin) &&
               AmountIn(with_title).text > AmountIn(boxes_[densest_].with_title).text);
}

void BlockFeatures::AddWording(uint32_t index, Features& features) const {
  wording_.AddBlock(index, features);
  const uint32_t heading = blocks_[index].heading;
  const uint32_t group = GroupOf(index);
  for (const Range range : {Range{heading, heading + 1}, Range{heading, index + 1},
                            Around(index, 3, 0), Around(index + 1, 0, 3),
                            model_.boxes[group].blocks, model_.boxes[boxes_[group].wider].blocks}) {
    wording_.AddMeans(range, features);
  }
}

}  // namespace parallax::extractor
