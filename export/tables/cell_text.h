#ifndef PARALLAX_EXPORT_TABLES_CELL_TEXT_H_
#define PARALLAX_EXPORT_TABLES_CELL_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace parallax::exports {

// Excel's limits. It counts a cell's characters in UTF-16 units.
inline constexpr size_t kMaxCellUnits = 32'767;
inline constexpr uint64_t kMaxSheetRows = 1'048'576;

// Replaces all but tabs and line breaks with U+FFFD. XML cannot hold them, and they could steer a
// terminal at the end of a pipe.
void ReplaceControls(std::string& text);

// Ends `text` with an ellipsis if it is too long for a cell, and says whether it was.
bool CutToCell(std::string& text);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_TABLES_CELL_TEXT_H_
