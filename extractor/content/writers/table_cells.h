#ifndef PARALLAX_EXTRACTOR_CONTENT_WRITERS_TABLE_CELLS_H_
#define PARALLAX_EXTRACTOR_CONTENT_WRITERS_TABLE_CELLS_H_

#include <cstdint>
#include <vector>

#include "extractor/content/blocks/block_model.h"

namespace parallax::extractor {

// The boxes of the table, row and cell that a box is in. All are 0 outside a cell of data.
struct CellPlace {
  uint32_t table = 0;
  uint32_t row = 0;
  uint32_t cell = 0;
};

// The place of each box of the model.
std::vector<CellPlace> FindCellPlaces(const BlockModel& model);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_WRITERS_TABLE_CELLS_H_
