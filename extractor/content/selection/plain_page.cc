#include "extractor/content/selection/plain_page.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "extractor/content/selection/text_cues.h"

namespace parallax::extractor {
namespace {

using enum Hint;

// How many kinds of layout boxes a plain page has at most, and a plain main landmark.
constexpr size_t kMaxShapesOfPage = 14;
constexpr size_t kMaxShapesOfMain = 8;
// With more prose than this beside it, a small main landmark is misplaced.
constexpr uint32_t kMaxStrayProse = 1000;
// Beyond this, scoring would take too much of the time and memory that one page may cost.
constexpr size_t kMaxScoredBlocks = 200'000;
constexpr uint32_t kShortestBar = 3;
// A longer block is more than a label or a notice.
constexpr uint32_t kMaxNoticeBytes = 120;

bool HasFewShapes(const BlockModel& model, absl::Span<const Furniture> furniture, uint32_t root,
                  size_t most) {
  const Range blocks = model.boxes[root].blocks;
  absl::flat_hash_set<uint64_t> shapes;
  for (uint32_t i = root + 1;
       i < model.boxes.size() && blocks.Contains(model.boxes[i].blocks.begin); ++i) {
    const Box& box = model.boxes[i];
    if (box.kind != BoxKind::kGeneric || box.hints.Has(kManual)) continue;
    // Furniture counts as one box, whatever it holds.
    if (furniture[box.parent] == Furniture::kNo) shapes.insert(box.shape);
    if (shapes.size() > most) return false;
  }
  return true;
}

bool IsPlain(const BlockModel& model, const PageMeasures& measures,
             absl::Span<const Furniture> furniture) {
  if (model.blocks.size() > kMaxScoredBlocks) return true;
  const Range main = model.boxes[measures.main()].blocks;
  uint32_t stray_prose = 0;
  for (uint32_t i = 0; i < model.blocks.size(); ++i) {
    const Block& block = model.blocks[i];
    if (main.Contains(i) || furniture[block.box] != Furniture::kNo) continue;
    stray_prose += AmountOf(block).prose;
  }
  if (stray_prose > kMaxStrayProse + measures.Of(main).prose) return false;
  // The model is better at the bylines and boxes of an article on an elaborate site.
  return HasFewShapes(model, furniture, 0, kMaxShapesOfPage) ||
         (measures.genre() != Genre::kArticle &&
          HasFewShapes(model, furniture, measures.main(), kMaxShapesOfMain));
}

bool IsOnlyLinks(const Block& block) {
  // Separators such as " | " may stand between them.
  return block.links > 0 && block.heading_level == 0 &&
         block.text.size() - block.linked_bytes <= 3 * block.links;
}

// Whether the block is a line about copyright or cookies.
bool IsNotice(const BlockModel& model, const Block& block) {
  const absl::string_view text = model.Text(block.text);
  if (text.size() > 2 * kMaxNoticeBytes || block.heading_level > 0 || block.is_code) return false;
  return absl::StrContains(text, "©") || absl::StrContains(text, "ll rights reserved") ||
         (CueOf(text) == Cue::kLegal && absl::StrContains(text, "cookies"));
}

// The blocks from the first to the last that is neither a bare link nor a notice.
Range OwnText(const BlockModel& model, const Selection& selected) {
  Range own;
  for (uint32_t i = 0; i < model.blocks.size(); ++i) {
    const Block& block = model.blocks[i];
    if (!selected[i] || block.text.size() == 0 || IsOnlyLinks(block) || IsNotice(model, block)) {
      continue;
    }
    if (own.size() == 0) own.begin = i;
    own.end = i + 1;
  }
  return own;
}

// Without landmarks, a menu is known by its place: links before all of the page's own text, or
// after it in a box of their own, or side by side in a bar. A list that follows the text directly
// belongs to it.
void DropOuterLinks(const BlockModel& model, Selection& selected) {
  const Range own = OwnText(model, selected);
  if (own.size() == 0) return;
  uint32_t core = model.blocks[own.begin].box;
  while (!model.boxes[core].blocks.Contains(own.end - 1) ||
         model.boxes[core].kind != BoxKind::kGeneric) {
    core = model.boxes[core].parent;
  }
  const bool ends_in_heading = model.blocks[own.end - 1].heading_level > 0;
  std::vector<bool> is_apart(model.boxes.size());
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    const Box& box = model.boxes[i];
    is_apart[i] = is_apart[box.parent] ||
                  (box.kind == BoxKind::kGeneric && box.blocks.begin >= own.end &&
                   !ends_in_heading && !box.hints.HasAny({kManual, kContents, kCard}));
  }
  for (uint32_t i = 0; i < model.blocks.size(); ++i) {
    const Block& block = model.blocks[i];
    const bool is_bar = block.links >= kShortestBar && IsOnlyLinks(block) &&
                        model.boxes[block.box].kind == BoxKind::kGeneric;
    if (own.Contains(i) && !is_bar) continue;
    const bool is_menu = (i < own.begin || block.links > 1) && IsOnlyLinks(block);
    if (is_menu || is_apart[block.box] || !model.boxes[core].blocks.Contains(i) ||
        IsNotice(model, block)) {
      selected[i] = false;
    }
  }
}

// An <aside> or a sidebar beside the box that holds the content is not the content's own.
void DropSidebars(const BlockModel& model, const PageMeasures& measures, Selection& selected) {
  uint32_t dropped_to = 0;
  for (const Box& box : model.boxes) {
    if (!box.hints.HasAny({kAsideLandmark, kSidebar}) || box.blocks.begin < dropped_to) continue;
    const Box& parent = model.boxes[box.parent];
    const auto is_sibling_text = [&](uint32_t block) {
      if (!parent.blocks.Contains(block)) return false;
      const Box& other = model.boxes[model.blocks[block].box];
      return &other == &parent || (other.parent == box.parent && other.kind != BoxKind::kGeneric);
    };
    const bool is_own = box.hints.Has(kManual) || parent.hints.HasAny({kArticleTag, kSectionTag}) ||
                        is_sibling_text(box.blocks.begin - 1) || is_sibling_text(box.blocks.end) ||
                        (measures.title() && box.blocks.Contains(*measures.title())) ||
                        2 * measures.Of(box.blocks).text > measures.whole().text;
    dropped_to = box.blocks.end;
    if (!is_own) std::fill_n(selected.begin() + box.blocks.begin, box.blocks.size(), false);
  }
}

}  // namespace

std::optional<Selection> SelectOnPlainPage(const BlockModel& model, const PageMeasures& measures,
                                           absl::Span<const Furniture> furniture) {
  if (!IsPlain(model, measures, furniture)) return std::nullopt;
  const Range main = model.boxes[measures.main()].blocks;
  Selection selected(model.blocks.size());
  for (uint32_t i = main.begin; i < main.end; ++i) {
    const Block& block = model.blocks[i];
    selected[i] = furniture[block.box] == Furniture::kNo &&
                  !(block.hints.HasAny({kButton, kShare}) && block.text.size() <= kMaxNoticeBytes &&
                    block.heading_level == 0);
  }
  DropSidebars(model, measures, selected);
  if (measures.main() == 0) DropOuterLinks(model, selected);
  return selected;
}

}  // namespace parallax::extractor
