#include "extractor/content/selection/scored_page.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "extractor/content/selection/block_features.h"
#include "extractor/content/selection/forest.h"
#include "extractor/content/selection/text_cues.h"

namespace parallax::extractor {
namespace {

using enum Hint;

// The second stage hardly ever overturns a first score this low.
constexpr float kHopeless = 0.02F;
// What is in doubt around an article is mostly furniture.
constexpr float kArticleStrictness = 1.2F;

std::vector<float> ScoreBlocks(const BlockModel& model, const PageMeasures& measures,
                               absl::Span<const Furniture> furniture) {
  BlockFeatures described(model, measures);
  std::vector<float> scores(model.blocks.size());
  for (uint32_t i = 0; i < scores.size(); ++i) {
    if (model.blocks[i].text.size() > 0) scores[i] = FirstStageScore(described.Of(i));
  }
  described.SetFirstScores(scores);
  for (uint32_t i = 0; i < scores.size(); ++i) {
    if (furniture[model.blocks[i].box] == Furniture::kCertain) scores[i] = 0;
    if (scores[i] < kHopeless) continue;
    Features features = described.Of(i);
    described.AddContext(i, features);
    scores[i] = SecondStageScore(features);
  }
  return scores;
}

// Gives each block of a table the mean score of the table's text.
void PoolTables(const BlockModel& model, const PageMeasures& measures, std::vector<float>& scores) {
  for (const Box& box : model.boxes) {
    if (box.kind != BoxKind::kTable) continue;
    double expected = 0;
    for (uint32_t i = box.blocks.begin; i < box.blocks.end; ++i) {
      expected += static_cast<double>(scores[i]) * model.blocks[i].text.size();
    }
    std::fill_n(scores.begin() + box.blocks.begin, box.blocks.size(),
                expected / std::max(measures.Of(box.blocks).text, 1U));
  }
}

// A block adds to the expected F1 if its score is above half of the best F1 that can be expected.
float ThresholdOf(const BlockModel& model, absl::Span<const float> scores) {
  constexpr int kRounds = 4;
  double threshold = 0;
  for (int round = 0; round < kRounds; ++round) {
    double wanted = 0, taken = 0, found = 0;
    for (size_t i = 0; i < scores.size(); ++i) {
      const double size = model.blocks[i].text.size();
      wanted += scores[i] * size;
      if (scores[i] <= threshold) continue;
      taken += size;
      found += scores[i] * size;
    }
    threshold = found / std::max(wanted + taken, 1.0);
  }
  return static_cast<float>(threshold);
}

// Corrects a selection where a block's place or form says more than its score.
class Mender {
 public:
  Mender(const BlockModel& model, const PageMeasures& measures,
         absl::Span<const Furniture> furniture, Selection& selected)
      : model_(model), measures_(measures), furniture_(furniture), selected_(selected) {}

  // Code, and an <aside> or a note of prose, between two selected blocks.
  void KeepInsets() {
    uint32_t kept_to = 0;
    for (uint32_t i = 1; i < model_.boxes.size(); ++i) {
      const Box& box = model_.boxes[i];
      if (box.blocks.begin < kept_to || furniture_[i] != Furniture::kNo) continue;
      if (box.kind != BoxKind::kCode && !box.hints.HasAny({kAsideLandmark, kManual})) continue;
      const TextAmount amount = measures_.Of(box.blocks);
      if (4 * amount.linked > amount.text || amount.images > 0) continue;
      if (!IsSelected(box.blocks.begin - 1) || !IsSelected(box.blocks.end)) continue;
      for (uint32_t block = box.blocks.begin; block < box.blocks.end; ++block) Keep(block);
      kept_to = box.blocks.end;
    }
  }

  // Lines in an article that only lead elsewhere, as "Read more: ..." does, and picture credits.
  void DropTeasers() {
    for (uint32_t i = 0; i < model_.blocks.size(); ++i) {
      const Block& block = model_.blocks[i];
      if (!selected_[i] || block.is_code || model_.boxes[block.box].kind == BoxKind::kCell)
        continue;
      const Cue cue = CueOf(model_.Text(block.text));
      const bool leads_away = cue == Cue::kRelated || cue == Cue::kAction || cue == Cue::kSignup;
      const bool is_credit = cue == Cue::kCredit && IsCaption(block) && AmountOf(block).prose == 0;
      const bool is_link = block.heading_level == 0 && 2 * block.linked_bytes > block.text.size();
      if (is_credit || (leads_away && is_link)) selected_[i] = false;
    }
  }

  // Later copies of a paragraph, which responsive layouts and carousels hold.
  void DropCopies() {
    absl::flat_hash_set<absl::string_view> seen;
    for (uint32_t i = 0; i < model_.blocks.size(); ++i) {
      const Block& block = model_.blocks[i];
      const BoxKind kind = model_.boxes[block.box].kind;
      if (!selected_[i] || AmountOf(block).prose == 0) continue;
      if (kind != BoxKind::kGeneric && kind != BoxKind::kParagraph) continue;
      // Cells, items, definitions and quotes repeat a sentence on purpose.
      const uint32_t around = model_.boxes[block.box].parent;
      if (model_.boxes[around].kind != BoxKind::kGeneric) continue;
      if (!seen.insert(model_.Text(block.text)).second) selected_[i] = false;
    }
  }

  // The page's title, and each heading that selected text of its own box follows.
  void KeepHeadings() {
    for (auto i = static_cast<uint32_t>(model_.blocks.size()); i-- > 0;) {
      const Block& block = model_.blocks[i];
      const Box& around = model_.boxes[model_.boxes[block.box].parent];
      if (block.heading_level > 0 && IsSelected(i + 1) && around.blocks.Contains(i + 1)) Keep(i);
    }
    if (measures_.title() && model_.blocks[*measures_.title()].links == 0) Keep(*measures_.title());
  }

  // The images that have selected text on both sides, their own caption aside. Of several in a row,
  // only those with an alternative text say anything.
  void KeepImages() {
    for (uint32_t i = 0; i < model_.blocks.size();) {
      const uint32_t begin = i;
      while (i < model_.blocks.size() && model_.blocks[i].text.size() == 0) ++i;
      const bool has_caption = i < model_.blocks.size() && IsCaption(model_.blocks[i]);
      if (IsSelected(begin - 1) && (IsSelected(i) || (has_caption && IsSelected(i + 1)))) {
        for (uint32_t image = begin; image < i; ++image) {
          const bool is_described = model_.RunsOf(model_.blocks[image])[0].text.size() > 0;
          if (is_described || i - begin == 1) Keep(image);
        }
      }
      ++i;
    }
  }

 private:
  // False before the first block and after the last.
  bool IsSelected(uint32_t block) const { return block < selected_.size() && selected_[block]; }
  bool IsCaption(const Block& block) const { return model_.boxes[block.box].hints.Has(kCaption); }
  void Keep(uint32_t block) {
    if (furniture_[model_.blocks[block].box] == Furniture::kNo) selected_[block] = true;
  }

  const BlockModel& model_;
  const PageMeasures& measures_;
  const absl::Span<const Furniture> furniture_;
  Selection& selected_;
};

}  // namespace

Selection SelectByScores(const BlockModel& model, const PageMeasures& measures,
                         absl::Span<const Furniture> furniture) {
  std::vector<float> scores = ScoreBlocks(model, measures, furniture);
  PoolTables(model, measures, scores);
  const bool is_article = model.head.open_graph_type == "article";
  const float threshold = ThresholdOf(model, scores) * (is_article ? kArticleStrictness : 1);
  Selection selected(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    selected[i] = scores[i] > threshold && furniture[model.blocks[i].box] != Furniture::kCertain;
  }
  Mender mender(model, measures, furniture, selected);
  mender.KeepInsets();
  if (is_article) mender.DropTeasers();
  mender.DropCopies();
  mender.KeepHeadings();
  mender.KeepImages();
  return selected;
}

}  // namespace parallax::extractor
