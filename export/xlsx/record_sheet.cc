#include "export/xlsx/record_sheet.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace parallax::exports {
namespace {

double WidthOf(const google::protobuf::FieldDescriptor& field) {
  constexpr double kTextWidth = 40;
  constexpr double kFilterButton = 4;
  const bool is_long = field.type() == google::protobuf::FieldDescriptor::TYPE_STRING ||
                       field.type() == google::protobuf::FieldDescriptor::TYPE_MESSAGE;
  return std::max(static_cast<double>(field.json_name().size()) + kFilterButton,
                  is_long ? kTextWidth : 0);
}

SheetCell CellOf(std::optional<CellType> type, const std::string& text) {
  if (!type) return {};
  if (type == CellType::kBoolean) return {text == "true"};
  if (type == CellType::kInteger || type == CellType::kReal)
    return {std::strtod(text.c_str(), nullptr)};
  return {absl::string_view(text)};
}

}  // namespace

absl::Status RecordSheet::Begin(const std::string& name, const RecordTypes& types) {
  std::vector<SheetColumn> columns;
  for (const google::protobuf::Descriptor* type : types) {
    for (int i = 0; i < type->field_count(); ++i) {
      columns.push_back({type->field(i)->json_name(), WidthOf(*type->field(i))});
    }
  }
  texts_.resize(columns.size());
  return file_.BeginTable(name, std::move(columns));
}

absl::Status RecordSheet::Add(RecordParts record) {
  cells_.clear();
  for (const google::protobuf::Message* part : record) {
    const google::protobuf::Descriptor& type = *part->GetDescriptor();
    for (int i = 0; i < type.field_count(); ++i) {
      std::string& text = texts_[cells_.size()];
      const std::optional<CellType> read = reader_.Read(*part, *type.field(i), text);
      cells_.push_back(CellOf(read, text));
    }
  }
  return file_.AddRow(cells_);
}

}  // namespace parallax::exports
