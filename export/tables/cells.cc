#include "export/tables/cells.h"

#include "base/text/utf8.h"
#include "parallax/v1/json.pb.h"

namespace parallax::exports {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

CellType CellTypeOf(const FieldDescriptor& field) {
  if (field.is_repeated()) return CellType::kJson;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return CellType::kBoolean;
    case FieldDescriptor::CPPTYPE_DOUBLE:
    case FieldDescriptor::CPPTYPE_FLOAT:
      return CellType::kReal;
    case FieldDescriptor::CPPTYPE_ENUM:
      return CellType::kText;
    case FieldDescriptor::CPPTYPE_STRING:
      return field.options().GetExtension(v1::json_form) == v1::JSON_FORM_EMBEDDED
                 ? CellType::kJson
                 : CellType::kText;
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return field.message_type()->well_known_type() == Descriptor::WELLKNOWNTYPE_UNSPECIFIED
                 ? CellType::kJson
                 : CellType::kText;
    default:
      return CellType::kInteger;
  }
}

std::optional<CellType> CellReader::Read(const google::protobuf::Message& message,
                                         const FieldDescriptor& field, std::string& value) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  value.clear();
  if (field.has_presence() && !reflection.HasField(message, &field)) return std::nullopt;
  if (field.options().GetExtension(v1::json_form) == v1::JSON_FORM_UNWRAPPED) {
    const google::protobuf::Message& wrapper = reflection.GetMessage(message, &field);
    return Read(wrapper, base::UnwrappedField(wrapper), value);
  }
  const CellType type = CellTypeOf(field);
  const bool is_text = type == CellType::kText;
  if (is_text && field.type() == FieldDescriptor::TYPE_STRING) {
    value = reflection.GetStringReference(message, &field, &value);
    return type;
  }
  if (is_text && field.options().GetExtension(v1::json_form) == v1::JSON_FORM_TEXT) {
    value = base::RepairUtf8(reflection.GetString(message, &field));
    return type;
  }
  json_.AppendField(message, field, value);
  if (value == "null") {
    value.clear();
    return std::nullopt;
  }
  // Times, enums and hex digits have nothing to escape.
  if (is_text) value.erase(0, 1).pop_back();
  return type;
}

}  // namespace parallax::exports
