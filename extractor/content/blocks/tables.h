#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_TABLES_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_TABLES_H_

#include <cstdint>
#include <vector>

#include "extractor/content/blocks/block_model.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Finds the column of each cell of one table, past the cells that span columns and rows.
class TableGrid {
 public:
  void StartRow();
  uint32_t PlaceCell(const Element& cell);

 private:
  uint32_t row_ = 0;
  uint32_t column_ = 0;
  // For each column, the first row in which it is free.
  std::vector<uint32_t> free_from_;
};

// Gives each table of data its number of columns, and makes the tables that only lay out a page,
// with their rows and cells, generic boxes. No table is within another afterwards.
void TellDataFromLayout(BlockModel& model);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_TABLES_H_
