#include "extractor/content/writers/plain_text.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/content/writers/table_cells.h"

namespace parallax::extractor {

std::string WritePlainText(const BlockModel& model, const Selection& selected) {
  const std::vector<CellPlace> places = FindCellPlaces(model);
  std::string out;
  out.reserve(model.text.size() + model.blocks.size());
  CellPlace last;
  for (size_t i = 0; i < model.blocks.size(); ++i) {
    const absl::string_view text = model.Text(model.blocks[i].text);
    if (!selected[i] || text.empty()) continue;
    const CellPlace& place = places[model.blocks[i].box];
    const bool continues_row = place.row != 0 && place.row == last.row;
    if (!out.empty()) out += !continues_row ? '\n' : place.cell == last.cell ? ' ' : '\t';
    out.append(text.data(), text.size());
    if (place.row != 0) std::replace(out.end() - std::ssize(text), out.end(), '\n', ' ');
    last = place;
  }
  return out;
}

}  // namespace parallax::extractor
