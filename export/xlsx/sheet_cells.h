#ifndef PARALLAX_EXPORT_XLSX_SHEET_CELLS_H_
#define PARALLAX_EXPORT_XLSX_SHEET_CELLS_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "export/xlsx/xlsx_file.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::exports {

// The cells of the audit's workbook.

inline SheetCell Text(absl::string_view text, CellStyle style = CellStyle::kPlain) {
  return {text, style};
}
inline SheetCell Wrapped(absl::string_view text) { return {text, CellStyle::kWrapped}; }
inline SheetCell Count(uint64_t count) { return {static_cast<double>(count), CellStyle::kCount}; }
inline SheetCell YesOrNo(bool is_so) { return Text(is_so ? "Yes" : "No"); }
inline SheetCell OnlyIf(bool is_known, const SheetCell& cell) {
  return is_known ? cell : SheetCell();
}
// Empty for no response.
inline SheetCell StatusCode(int status) { return OnlyIf(status != 0, Count(status)); }

inline SheetCell SeverityCell(v1::Severity severity) {
  if (severity == v1::SEVERITY_ERROR) return Text("Error", CellStyle::kError);
  if (severity == v1::SEVERITY_WARNING) return Text("Warning", CellStyle::kWarning);
  return Text("Notice", CellStyle::kNotice);
}

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_XLSX_SHEET_CELLS_H_
