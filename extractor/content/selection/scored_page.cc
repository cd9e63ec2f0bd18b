#include "extractor/content/selection/scored_page.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "extractor/content/selection/block_features.h"
#include "extractor/content/selection/forest.h"
#include "extractor/content/selection/lexicon.h"
#include "extractor/content/selection/text_cues.h"

namespace parallax::extractor {
namespace {

using enum Hint;

// What is in doubt is mostly furniture, and more so around an article.
constexpr float kStrictness = 1.2F;
constexpr float kArticleStrictness = 1.4F;
constexpr float kSure = 0.95F;
constexpr uint32_t kMaxCaptionBlocks = 4;
constexpr uint32_t kMaxCaptionBytes = 400;
constexpr size_t kMaxTailBlocks = 8;

// Whether the box is a table, or a list whose items are single blocks.
bool StaysOrGoesWhole(const BlockModel& model, uint32_t index) {
  const Box& box = model.boxes[index];
  if (box.kind != BoxKind::kList) return box.kind == BoxKind::kTable;
  for (uint32_t i = box.blocks.begin; i < box.blocks.end; ++i) {
    const Box& item = model.boxes[model.blocks[i].box];
    if (item.parent != index || item.blocks.size() > 1) return false;
  }
  return true;
}

// Gives each block of such a box the mean score of the box's text.
void PoolScores(const BlockModel& model, const PageMeasures& measures, std::vector<float>& scores) {
  for (uint32_t index = 1; index < model.boxes.size(); ++index) {
    if (!StaysOrGoesWhole(model, index)) continue;
    const Box& box = model.boxes[index];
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

  // A paragraph of prose between two selected ones of the same box.
  void KeepGaps() {
    std::optional<uint32_t> last;
    for (uint32_t i = 0; i < model_.blocks.size(); ++i) {
      if (!selected_[i] || !IsParagraph(i)) continue;
      if (last && ParentOf(*last) == ParentOf(i)) {
        for (uint32_t gap = *last + 1; gap < i; ++gap) {
          if (IsParagraph(gap) && ParentOf(gap) == ParentOf(i)) Keep(gap);
        }
      }
      last = i;
    }
  }

  // The short captions of an article's pictures and videos, unless the model is sure of them.
  void DropCaptions(absl::Span<const float> scores) {
    for (const Box& box : model_.boxes) {
      const TextAmount amount = measures_.Of(box.blocks);
      if (!box.hints.Has(kCaption) || box.blocks.size() > kMaxCaptionBlocks ||
          amount.text > kMaxCaptionBytes) {
        continue;
      }
      for (uint32_t i = box.blocks.begin; i < box.blocks.end; ++i) {
        if (scores[i] < kSure) selected_[i] = false;
      }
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

  // What follows an article's last words: a few headings over nothing, and lines that only link.
  void DropTail() {
    std::vector<uint32_t> tail;
    for (auto i = static_cast<uint32_t>(model_.blocks.size()); i-- > 0;) {
      if (!selected_[i]) continue;
      const Block& block = model_.blocks[i];
      const absl::string_view text = model_.Text(block.text);
      const bool is_label =
          block.heading_level > 1 || (AmountOf(block).prose == 0 && absl::EndsWith(text, ":"));
      const bool is_link =
          block.linked_bytes == text.size() && model_.boxes[block.box].kind != BoxKind::kCell;
      if (!is_label && !is_link) break;
      tail.push_back(i);
    }
    // More than that is a listing.
    if (tail.size() > kMaxTailBlocks) return;
    for (const uint32_t block : tail) selected_[block] = false;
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

  // Sticky bars and layouts for other screens repeat the title.
  void DropCopiesOfTitle() {
    if (!measures_.title() || !selected_[*measures_.title()]) return;
    const absl::string_view title = model_.Text(model_.blocks[*measures_.title()].text);
    for (uint32_t i = 0; i < model_.blocks.size(); ++i) {
      const Block& block = model_.blocks[i];
      const bool may_repeat = block.is_code || block.heading_level > 1 ||
                              model_.boxes[block.box].kind == BoxKind::kCell;
      if (i != *measures_.title() && !may_repeat && model_.Text(block.text) == title)
        selected_[i] = false;
    }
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
  bool IsParagraph(uint32_t index) const {
    const Block& block = model_.blocks[index];
    return model_.boxes[block.box].kind == BoxKind::kParagraph &&
           2 * AmountOf(block).prose > block.text.size();
  }
  // The box around a block's own, a quote aside.
  uint32_t ParentOf(uint32_t block) const {
    const uint32_t parent = model_.boxes[model_.blocks[block].box].parent;
    return model_.boxes[parent].kind == BoxKind::kQuote ? model_.boxes[parent].parent : parent;
  }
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

std::vector<float> ScoreBlocks(const BlockModel& model, const PageMeasures& measures,
                               absl::Span<const Furniture> furniture) {
  const BlockFeatures described(model, measures, Lexicons::Trained());
  std::vector<float> scores(model.blocks.size());
  for (uint32_t i = 0; i < scores.size(); ++i) {
    const Block& block = model.blocks[i];
    if (block.text.size() == 0 || furniture[block.box] == Furniture::kCertain) continue;
    scores[i] = Score(described.Of(i));
  }
  return scores;
}

Selection SelectByScores(const BlockModel& model, const PageMeasures& measures,
                         absl::Span<const Furniture> furniture, std::vector<float> scores) {
  for (size_t i = 0; i < scores.size(); ++i) {
    if (furniture[model.blocks[i].box] == Furniture::kCertain) scores[i] = 0;
  }
  PoolScores(model, measures, scores);
  const bool is_article = measures.genre() == Genre::kArticle;
  const float threshold =
      ThresholdOf(model, scores) * (is_article ? kArticleStrictness : kStrictness);
  Selection selected(scores.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    selected[i] = scores[i] > threshold && furniture[model.blocks[i].box] != Furniture::kCertain;
  }
  Mender mender(model, measures, furniture, selected);
  mender.KeepGaps();
  mender.KeepInsets();
  if (is_article) {
    mender.DropCaptions(scores);
    mender.DropTeasers();
    mender.DropTail();
  }
  mender.DropCopies();
  mender.KeepHeadings();
  mender.DropCopiesOfTitle();
  mender.KeepImages();
  return selected;
}

}  // namespace parallax::extractor
