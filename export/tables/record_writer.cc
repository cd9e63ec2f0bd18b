#include "export/tables/record_writer.h"

#include <cstdint>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/text/json_writer.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "export/tables/cell_text.h"

namespace parallax::exports {
namespace {

class JsonLinesWriter final : public RecordWriter {
 public:
  explicit JsonLinesWriter(std::string& out) : out_(out) {}

  void Write(RecordParts record) override {
    json_.Append(*record.front(), out_);
    for (const google::protobuf::Message* part : record.subspan(1)) {
      if (part->GetDescriptor()->field_count() == 0) continue;
      out_.pop_back();
      const size_t seam = out_.size();
      json_.Append(*part, out_);
      out_[seam] = ',';
    }
    out_ += '\n';
  }

 private:
  std::string& out_;
  base::JsonWriter json_;
};

// Puts an apostrophe wherever a formula could start: at the start of the cell, and after a
// semicolon or a tab, at which a spreadsheet may split it. White space before the sign is no guard.
void DisarmFormulas(std::string& text) {
  if (text.find_first_of("=+-@") == std::string::npos) return;
  std::string reversed;
  bool sign_follows = false;
  for (auto c = text.rbegin(); c != text.rend(); ++c) {
    if (sign_follows && (*c == ';' || *c == '\t')) reversed += '\'';
    reversed += *c;
    if (!absl::ascii_isspace(*c)) sign_follows = *c == '=' || *c == '+' || *c == '-' || *c == '@';
  }
  if (sign_follows) reversed += '\'';
  text.assign(reversed.rbegin(), reversed.rend());
}

class CsvWriter final : public RecordWriter {
 public:
  CsvWriter(const RecordTypes& types, bool for_terminal, std::string& out)
      : for_terminal_(for_terminal), out_(out) {
    // Without the mark, Excel takes the file for the system's legacy encoding.
    if (!for_terminal_) out_ += "\uFEFF";
    for (const google::protobuf::Descriptor* type : types) {
      for (int i = 0; i < type->field_count(); ++i) {
        cell_ = type->field(i)->json_name();
        AppendCell(*type->field(i), CellType::kText);
        out_ += ',';
      }
    }
    EndRow();
  }

  void Write(RecordParts record) override {
    for (const google::protobuf::Message* part : record) {
      const google::protobuf::Descriptor& type = *part->GetDescriptor();
      for (int i = 0; i < type.field_count(); ++i) {
        const google::protobuf::FieldDescriptor& field = *type.field(i);
        if (const auto read = cells_.Read(*part, field, cell_)) AppendCell(field, *read);
        out_ += ',';
      }
    }
    EndRow();
  }

  std::vector<std::string> Warnings() const override {
    std::vector<std::string> warnings;
    if (cut_cells_ > 0) {
      warnings.push_back(
          absl::StrCat("cut ", base::Counted(cut_cells_, "cell"), " to the ",
                       base::Grouped(kMaxCellUnits), " characters that Excel holds, in ",
                       absl::StrJoin(cut_columns_, ", "), "; --format jsonl has them whole"));
    }
    if (rows_ > kMaxSheetRows) {
      warnings.push_back(absl::StrCat("Excel opens only ", base::Grouped(kMaxSheetRows),
                                      " of these ", base::Grouped(rows_),
                                      " rows; --url narrows them"));
    }
    return warnings;
  }

 private:
  void AppendCell(const google::protobuf::FieldDescriptor& field, CellType type) {
    // In JSON a semicolon is always inside a string, so it stays valid.
    if (type == CellType::kText || type == CellType::kJson) DisarmFormulas(cell_);
    if (type == CellType::kText) {
      if (for_terminal_) cell_ = base::Printable(base::CollapseWhitespace(cell_));
      ReplaceControls(cell_);
    }
    if (CutToCell(cell_)) {
      ++cut_cells_;
      cut_columns_.insert(field.json_name());
    }
    if (cell_.find_first_of(",;\"\t\r\n") == std::string::npos) {
      out_ += cell_;
    } else {
      absl::StrAppend(&out_, "\"", absl::StrReplaceAll(cell_, {{"\"", "\"\""}}), "\"");
    }
  }

  // Takes the place of the last cell's comma.
  void EndRow() {
    out_.pop_back();
    out_ += for_terminal_ ? "\n" : "\r\n";
    ++rows_;
  }

  const bool for_terminal_;
  std::string& out_;
  CellReader cells_;
  std::string cell_;
  uint64_t rows_ = 0;
  uint64_t cut_cells_ = 0;
  std::set<std::string> cut_columns_;
};

}  // namespace

std::unique_ptr<RecordWriter> MakeJsonLinesWriter(std::string& out) {
  return std::make_unique<JsonLinesWriter>(out);
}

std::unique_ptr<RecordWriter> MakeCsvWriter(const RecordTypes& types, bool for_terminal,
                                            std::string& out) {
  return std::make_unique<CsvWriter>(types, for_terminal, out);
}

}  // namespace parallax::exports
