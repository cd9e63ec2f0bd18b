#ifndef PARALLAX_EXPORT_XLSX_RECORD_SHEET_H_
#define PARALLAX_EXPORT_XLSX_RECORD_SHEET_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "export/tables/cells.h"
#include "export/xlsx/xlsx_file.h"

namespace parallax::exports {

// A sheet with a column for each field of its records, under its JSON name.
class RecordSheet {
 public:
  // `file` must outlive it.
  explicit RecordSheet(XlsxFile& file) : file_(file) {}

  absl::Status Begin(const std::string& name, const RecordTypes& types);
  absl::Status Add(RecordParts record);

 private:
  XlsxFile& file_;
  CellReader reader_;
  // Of the row that is being added.
  std::vector<std::string> texts_;
  std::vector<SheetCell> cells_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_XLSX_RECORD_SHEET_H_
