#include "export/xlsx/xlsx_file.h"

#include <xlsxwriter.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/draft_file.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "re2/re2.h"

namespace parallax::exports {
namespace {

// A ZIP file needs its 64-bit form past 4 GiB, and some programs read only the other.
constexpr int64_t kMaxPlainZipBytes = int64_t{3} << 30;

constexpr lxw_color_t kInk = 0x1B1D21;
constexpr lxw_color_t kGrey = 0x5C6169;
constexpr lxw_color_t kRule = 0xC8CAD0;

void Badge(lxw_format* format, lxw_color_t ink, lxw_color_t wash) {
  format_set_font_color(format, ink);
  format_set_bg_color(format, wash);
  format_set_bold(format);
}

void Underline(lxw_format* format) {
  format_set_bottom(format, LXW_BORDER_THIN);
  format_set_bottom_color(format, kRule);
}

// The indent keeps it apart from the next column's text.
void Number(lxw_format* format, const char* pattern) {
  format_set_num_format(format, pattern);
  format_set_align(format, LXW_ALIGN_RIGHT);
  format_set_indent(format, 1);
}

// In points; 0 for the usual height. LibreOffice does not fit rows to their text when it opens a
// file.
double HeightFor(const SheetCell& cell, double width) {
  constexpr double kLine = 15;
  constexpr double kGap = 6;
  if (cell.style == CellStyle::kTitle) return 2 * kLine;
  if (cell.style == CellStyle::kHeader || cell.style == CellStyle::kSection) return kLine + kGap;
  const auto* text = std::get_if<absl::string_view>(&cell.value);
  if (cell.style != CellStyle::kWrapped || text == nullptr) return 0;
  double lines = 0;
  for (const absl::string_view line : absl::StrSplit(*text, '\n')) {
    lines += std::max(1.0, std::ceil(static_cast<double>(line.size()) / width));
  }
  return lines == 1 ? 0 : lines * kLine + kGap;
}

void Apply(CellStyle style, lxw_format* format) {
  format_set_align(
      format, style == CellStyle::kHeader ? LXW_ALIGN_VERTICAL_CENTER : LXW_ALIGN_VERTICAL_TOP);
  switch (style) {
    case CellStyle::kPlain:
      return;
    case CellStyle::kCount:
      return Number(format, "#,##0");
    case CellStyle::kScore:
      return Number(format, "0.0");
    case CellStyle::kWrapped:
      return format_set_text_wrap(format);
    case CellStyle::kTitle:
      format_set_font_size(format, 18);
      return format_set_bold(format);
    case CellStyle::kSection:
      Underline(format);
      format_set_font_size(format, 12);
      return format_set_bold(format);
    case CellStyle::kSectionUnit:
      Underline(format);
      Number(format, "@");
      return format_set_font_color(format, kGrey);
    case CellStyle::kMuted:
      return format_set_font_color(format, kGrey);
    case CellStyle::kError:
      return Badge(format, 0xB8261C, 0xFCE9E7);
    case CellStyle::kWarning:
      return Badge(format, 0x8F5600, 0xFCF1DA);
    case CellStyle::kNotice:
      return Badge(format, 0x4A5A73, 0xEAEEF4);
    case CellStyle::kHeader:
      return Badge(format, LXW_COLOR_WHITE, kInk);
  }
}

// XML has no U+FFFE or U+FFFF, and a spreadsheet reads "_x0041_" as "A".
void FitForXml(std::string& text) {
  ReplaceControls(text);
  if (absl::StrContains(text, "\xEF\xBF")) {
    absl::StrReplaceAll({{"\xEF\xBF\xBE", "\uFFFD"}, {"\xEF\xBF\xBF", "\uFFFD"}}, &text);
  }
  static const LazyRE2 kEscape = {"_(x[[:xdigit:]]{4})"};
  if (absl::StrContains(text, "_x")) RE2::GlobalReplace(&text, *kEscape, "_x005F_\\1");
}

}  // namespace

class XlsxFile::Book {
 public:
  Book(std::string path, std::unique_ptr<base::DraftFile> draft)
      : path_(std::move(path)), draft_(std::move(draft)) {
    std::string folder = base::TemporaryFolder();
    lxw_workbook_options options = {.constant_memory = LXW_TRUE, .tmpdir = folder.data()};
    // The library writes only to a path.
    workbook_ =
        workbook_new_opt(absl::StrCat("/proc/self/fd/", draft_->descriptor()).c_str(), &options);
    for (size_t style = 0; style < formats_.size(); ++style) {
      formats_[style] = workbook_add_format(workbook_);
      Apply(static_cast<CellStyle>(style), formats_[style]);
    }
  }
  Book(const Book&) = delete;
  ~Book() {
    if (workbook_ != nullptr) lxw_workbook_free(workbook_);
  }

  absl::Status BeginTable(const std::string& name, std::vector<SheetColumn> columns) {
    RETURN_IF_ERROR(EndSheet());
    name_ = name;
    columns_ = std::move(columns);
    is_table_ = true;
    part_ = 1;
    return BeginPart();
  }

  absl::Status BeginPage(const std::string& name, const std::vector<double>& widths) {
    RETURN_IF_ERROR(EndSheet());
    columns_.clear();
    for (const double width : widths) columns_.push_back({.width = width});
    is_table_ = false;
    RETURN_IF_ERROR(AddSheet(name));
    worksheet_gridlines(sheet_, LXW_HIDE_ALL_GRIDLINES);
    return absl::OkStatus();
  }

  absl::Status AddRow(absl::Span<const SheetCell> cells) {
    if (row_ == kMaxSheetRows && is_table_) {
      RETURN_IF_ERROR(EndSheet());
      ++part_;
      RETURN_IF_ERROR(BeginPart());
    }
    return WriteRow(cells);
  }

  absl::Status Commit() {
    RETURN_IF_ERROR(EndSheet());
    workbook_->options.use_zip64 = bytes_ > kMaxPlainZipBytes ? LXW_TRUE : LXW_FALSE;
    errno = 0;
    const lxw_error closed = workbook_close(std::exchange(workbook_, nullptr));
    // The library does not check what it writes to its temporary files.
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) return Failure(std::strerror(errno));
    RETURN_IF_ERROR(Outcome(closed));
    return draft_->Commit();
  }

  uint64_t cut_cells() const { return cut_cells_; }

 private:
  absl::Status Failure(absl::string_view cause) const {
    return absl::DataLossError(absl::StrCat("cannot write ", path_, ": ", cause));
  }
  absl::Status Outcome(lxw_error error) const {
    return error == LXW_NO_ERROR ? absl::OkStatus() : Failure(lxw_strerror(error));
  }

  absl::Status AddSheet(const std::string& name) {
    sheet_ = workbook_add_worksheet(workbook_, name.c_str());
    if (sheet_ == nullptr) return Failure("no temporary file can be made");
    row_ = 0;
    for (lxw_col_t place = 0; const auto& column : columns_) {
      worksheet_set_column(sheet_, place, place, column.width, nullptr);
      ++place;
    }
    worksheet_fit_to_pages(sheet_, 1, 0);
    return absl::OkStatus();
  }

  absl::Status BeginPart() {
    RETURN_IF_ERROR(AddSheet(part_ == 1 ? name_ : absl::StrCat(name_, " ", part_)));
    std::vector<SheetCell> header;
    header.reserve(columns_.size());
    for (const SheetColumn& column : columns_)
      header.push_back({absl::string_view(column.title), CellStyle::kHeader});
    // Where rows are wider than a screen, their first cell stays in view too.
    constexpr size_t kColumnsOnScreen = 12;
    worksheet_freeze_panes(sheet_, 1, columns_.size() > kColumnsOnScreen ? 1 : 0);
    worksheet_set_landscape(sheet_);
    worksheet_repeat_rows(sheet_, 0, 0);
    return WriteRow(header);
  }

  absl::Status EndSheet() {
    lxw_worksheet* sheet = std::exchange(sheet_, nullptr);
    if (sheet == nullptr) return absl::OkStatus();
    if (std::fflush(sheet->optimize_tmpfile) != 0 || std::ferror(sheet->optimize_tmpfile) != 0) {
      return Failure("its temporary file cannot be written");
    }
    bytes_ += ftello(sheet->optimize_tmpfile);
    if (!is_table_) return absl::OkStatus();
    return Outcome(worksheet_autofilter(sheet, 0, 0, row_ - 1, columns_.size() - 1));
  }

  absl::Status WriteRow(absl::Span<const SheetCell> cells) {
    double height = 0;
    for (size_t i = 0; i < cells.size(); ++i)
      height = std::max(height, HeightFor(cells[i], columns_[i].width));
    if (height > 0) worksheet_set_row(sheet_, row_, height, nullptr);
    for (lxw_col_t column = 0; const SheetCell& cell : cells)
      RETURN_IF_ERROR(Outcome(Write(column++, cell)));
    ++row_;
    return absl::OkStatus();
  }

  lxw_error Write(lxw_col_t column, const SheetCell& cell) {
    lxw_format* format = formats_[static_cast<size_t>(cell.style)];
    if (const auto* number = std::get_if<double>(&cell.value)) {
      return worksheet_write_number(sheet_, row_, column, *number, format);
    }
    if (const auto* truth = std::get_if<bool>(&cell.value)) {
      return worksheet_write_boolean(sheet_, row_, column, *truth ? 1 : 0, format);
    }
    const auto* text = std::get_if<absl::string_view>(&cell.value);
    if (text != nullptr && !text->empty()) return WriteText(column, std::string(*text), format);
    return cell.style == CellStyle::kPlain ? LXW_NO_ERROR
                                           : worksheet_write_blank(sheet_, row_, column, format);
  }

  lxw_error WriteText(lxw_col_t column, std::string text, lxw_format* format) {
    FitForXml(text);
    if (CutToCell(text)) ++cut_cells_;
    if (!text.starts_with("<r>"))
      return worksheet_write_string(sheet_, row_, column, text.c_str(), format);
    // The library takes such a text for markup of its own, unless it comes in pieces.
    std::string start = "<";
    lxw_rich_string_tuple first = {.string = start.data()};
    lxw_rich_string_tuple rest = {.string = text.data() + 1};
    std::array<lxw_rich_string_tuple*, 3> pieces = {&first, &rest, nullptr};
    const lxw_error written =
        worksheet_write_rich_string(sheet_, row_, column, pieces.data(), format);
    if (written != LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED) return written;
    // Its limit counts that markup too.
    return WriteText(column, " " + text, format);
  }

  const std::string path_;
  const std::unique_ptr<base::DraftFile> draft_;
  lxw_workbook* workbook_ = nullptr;
  std::array<lxw_format*, static_cast<size_t>(CellStyle::kHeader) + 1> formats_ = {};
  // The open sheet, the table that it may be a part of, and its next row.
  lxw_worksheet* sheet_ = nullptr;
  bool is_table_ = false;
  std::string name_;
  std::vector<SheetColumn> columns_;
  int part_ = 1;
  lxw_row_t row_ = 0;
  // Of the ended sheets' XML.
  int64_t bytes_ = 0;
  uint64_t cut_cells_ = 0;
};

absl::StatusOr<std::unique_ptr<XlsxFile>> XlsxFile::Create(const std::string& path) {
  absl::StatusOr<std::unique_ptr<base::DraftFile>> draft = base::DraftFile::Create(path);
  if (!draft.ok()) return absl::InvalidArgumentError(draft.status().message());
  return absl::WrapUnique(new XlsxFile(std::make_unique<Book>(path, *std::move(draft))));
}

XlsxFile::XlsxFile(std::unique_ptr<Book> book) : book_(std::move(book)) {}
XlsxFile::~XlsxFile() = default;

absl::Status XlsxFile::BeginTable(const std::string& name, std::vector<SheetColumn> columns) {
  return book_->BeginTable(name, std::move(columns));
}

absl::Status XlsxFile::BeginPage(const std::string& name, const std::vector<double>& widths) {
  return book_->BeginPage(name, widths);
}

absl::Status XlsxFile::AddRow(absl::Span<const SheetCell> cells) { return book_->AddRow(cells); }
absl::Status XlsxFile::Commit() { return book_->Commit(); }
uint64_t XlsxFile::cut_cells() const { return book_->cut_cells(); }

}  // namespace parallax::exports
