#include "export/tables/cell_text.h"

#include "absl/strings/ascii.h"

namespace parallax::exports {

void ReplaceControls(std::string& text) {
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool is_c1 = c == '\xC2' && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    if (!is_c1 && (!absl::ascii_iscntrl(c) || c == '\t' || c == '\n' || c == '\r')) continue;
    text.replace(i, is_c1 ? 2 : 1, "\uFFFD");
  }
}

bool CutToCell(std::string& text) {
  if (text.size() <= kMaxCellUnits) return false;
  size_t units = 0;
  size_t cut = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0) == 0x80) continue;
    if (units < kMaxCellUnits) cut = i;
    units += byte >= 0xF0 ? 2 : 1;
    if (units > kMaxCellUnits) {
      text.replace(cut, std::string::npos, "…");
      return true;
    }
  }
  return false;
}

}  // namespace parallax::exports
