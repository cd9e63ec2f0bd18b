#ifndef PARALLAX_EXPORT_XLSX_XLSX_FILE_H_
#define PARALLAX_EXPORT_XLSX_XLSX_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "export/tables/cell_text.h"

namespace parallax::exports {

enum class CellStyle : uint8_t {
  kPlain,
  // With thousands separated, and with one decimal.
  kCount,
  kScore,
  kWrapped,
  kTitle,
  kSection,
  kSectionUnit,
  kMuted,
  kError,
  kWarning,
  kNotice,
  kHeader,
};

// Text stays text, whatever it looks like. It must outlive the call that takes it.
struct SheetCell {
  std::variant<std::monostate, absl::string_view, double, bool> value;
  CellStyle style = CellStyle::kPlain;
};

struct SheetColumn {
  std::string title;
  // In characters.
  double width;
};

// A new workbook, written sheet after sheet and row after row in constant memory. It appears at its
// path whole on `Commit`, or not at all.
class XlsxFile {
 public:
  static absl::StatusOr<std::unique_ptr<XlsxFile>> Create(const std::string& path);
  ~XlsxFile();

  // Starts a sheet whose header row is frozen and filterable. Once it is full, its rows go on in
  // "NAME 2" and so on.
  absl::Status BeginTable(const std::string& name, std::vector<SheetColumn> columns);
  // Starts a sheet with neither header nor grid.
  absl::Status BeginPage(const std::string& name, const std::vector<double>& widths);

  // With at most one cell for each column.
  absl::Status AddRow(absl::Span<const SheetCell> cells);

  absl::Status Commit();

  // Those that were too long for a cell, and end in an ellipsis.
  uint64_t cut_cells() const;

 private:
  class Book;

  explicit XlsxFile(std::unique_ptr<Book> book);

  std::unique_ptr<Book> book_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_XLSX_XLSX_FILE_H_
