#include "extractor/content/selection/main_blocks.h"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "extractor/content/selection/furniture.h"
#include "extractor/content/selection/page_measures.h"
#include "extractor/content/selection/plain_page.h"
#include "extractor/content/selection/scored_page.h"

namespace parallax::extractor {
namespace {

bool HasText(const BlockModel& model, const Selection& selected) {
  for (size_t i = 0; i < selected.size(); ++i) {
    if (selected[i] && model.blocks[i].text.size() > 0) return true;
  }
  return false;
}

Selection SelectMarked(const BlockModel& model) {
  std::vector<bool> is_marked(model.boxes.size());
  for (size_t i = 1; i < model.boxes.size(); ++i) {
    is_marked[i] = model.boxes[i].is_marked || is_marked[model.boxes[i].parent];
  }
  Selection selected(model.blocks.size());
  for (size_t i = 0; i < selected.size(); ++i) selected[i] = is_marked[model.blocks[i].box];
  return selected;
}

}  // namespace

MainBlocks SelectMainBlocks(const BlockModel& model, std::vector<float> scores) {
  Selection selected = SelectMarked(model);
  if (HasText(model, selected)) return {std::move(selected)};

  const PageMeasures measures(model);
  const std::vector<Furniture> furniture = FindFurniture(model, measures);
  std::optional<Selection> plain = SelectOnPlainPage(model, measures, furniture);
  if (!plain && scores.empty()) scores = ScoreBlocks(model, measures, furniture);
  selected =
      plain ? *std::move(plain) : SelectByScores(model, measures, furniture, std::move(scores));
  if (HasText(model, selected)) return {std::move(selected)};

  for (const Furniture allowed : {Furniture::kNo, Furniture::kLikely, Furniture::kCertain}) {
    for (size_t i = 0; i < selected.size(); ++i) {
      selected[i] = furniture[model.blocks[i].box] <= allowed;
    }
    if (HasText(model, selected)) return {std::move(selected), allowed != Furniture::kNo};
  }
  return {std::move(selected)};
}

}  // namespace parallax::extractor
