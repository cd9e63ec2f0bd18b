#include "extractor/content/blocks/tables.h"

#include <algorithm>

#include "extractor/content/blocks/element_traits.h"

namespace parallax::extractor {
namespace {

// A wider table is read as paragraphs, which bounds the empty cells of a row.
constexpr uint32_t kMaxColumns = 64;
constexpr uint32_t kMaxRowSpan = 65534;
// The most that a cell of data holds, in a table without header cells and in one with them.
constexpr uint32_t kMaxCellBlocks = 4;
constexpr uint32_t kMaxHeadedCellBlocks = 24;

struct TableContents {
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint32_t fullest_cell = 0;
  bool has_header = false;
  bool has_heading = false;
  // Code or another table, which no Markdown cell can hold.
  bool has_structure = false;

  bool IsData() const {
    return !has_structure && columns >= 2 && columns <= kMaxColumns &&
           (has_header ? fullest_cell <= kMaxHeadedCellBlocks
                       : rows >= 2 && !has_heading && fullest_cell <= kMaxCellBlocks);
  }

  void Add(const Box& box) {
    has_structure |= box.kind == BoxKind::kCode || box.kind == BoxKind::kTable;
    has_heading |= box.kind == BoxKind::kHeading;
    if (box.kind == BoxKind::kRow) ++rows;
    if (box.kind != BoxKind::kCell) return;
    columns = std::max(columns, box.number + 1);
    fullest_cell = std::max(fullest_cell, box.blocks.size());
    has_header |= box.is_header_cell;
  }
};

}  // namespace

void TableGrid::StartRow() {
  ++row_;
  column_ = 0;
}

uint32_t TableGrid::PlaceCell(const Element& cell) {
  while (column_ < free_from_.size() && free_from_[column_] > row_) ++column_;
  const uint32_t first = column_;
  column_ = std::min(first + NumberOf(cell, "colspan", 1, kMaxColumns), kMaxColumns);
  if (free_from_.size() < column_) free_from_.resize(column_);
  std::fill(free_from_.begin() + first, free_from_.begin() + column_,
            row_ + NumberOf(cell, "rowspan", 1, kMaxRowSpan));
  return first;
}

void TellDataFromLayout(BlockModel& model) {
  // The first entry stands for what is in no table.
  std::vector<TableContents> tables(1);
  std::vector<uint32_t> table_of(model.boxes.size());
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    const Box& box = model.boxes[i];
    table_of[i] = table_of[box.parent];
    tables[table_of[i]].Add(box);
    if (box.kind != BoxKind::kTable) continue;
    table_of[i] = static_cast<uint32_t>(tables.size());
    tables.emplace_back();
  }
  tables[0].has_structure = true;
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    Box& box = model.boxes[i];
    if (box.kind < BoxKind::kTable) continue;
    const TableContents& table = tables[table_of[i]];
    if (box.kind == BoxKind::kTable) box.number = table.columns;
    if (!table.IsData()) box.kind = BoxKind::kGeneric;
  }
}

}  // namespace parallax::extractor
