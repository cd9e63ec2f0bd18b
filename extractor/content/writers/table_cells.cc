#include "extractor/content/writers/table_cells.h"

namespace parallax::extractor {

std::vector<CellPlace> FindCellPlaces(const BlockModel& model) {
  std::vector<CellPlace> places(model.boxes.size());
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    const Box& box = model.boxes[i];
    places[i] = places[box.parent];
    if (box.kind != BoxKind::kCell || places[i].cell != 0) continue;
    // A <tbody> or the like stands between a row and its table.
    const uint32_t section = model.boxes[box.parent].parent;
    const uint32_t table = model.boxes[section].parent;
    if (model.boxes[table].kind == BoxKind::kTable) places[i] = {table, box.parent, i};
  }
  return places;
}

}  // namespace parallax::extractor
