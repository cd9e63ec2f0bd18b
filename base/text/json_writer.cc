#include "base/text/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/text/utf8.h"
#include "parallax/v1/json.pb.h"

namespace parallax::base {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// The bytes that may start something to escape.
constexpr std::array<bool, 256> kSuspect = [] {
  std::array<bool, 256> suspect = {};
  for (int c = 0; c < 0x20; ++c) suspect[c] = true;
  for (const int c : {0x22, 0x5C, 0x7F, 0xC2, 0xE2}) suspect[c] = true;
  return suspect;
}();

// Appends the character at the front of `text`, escaped if it is unsafe, and gives its length.
size_t AppendCharacter(absl::string_view text, std::string& out) {
  const auto byte = [&](size_t i) { return static_cast<unsigned char>(text[i]); };
  unsigned code = byte(0);
  size_t length = 1;
  if (code == 0xC2 && text.size() >= 2) {
    code = byte(1);
    length = 2;
  } else if (code == 0xE2 && text.size() >= 3) {
    code = 0x2000 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F);
    length = 3;
  }
  if (code == '\n') {
    out += "\\n";
  } else if (code == '\t') {
    out += "\\t";
  } else if (code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
             (code >= 0x2066 && code <= 0x2069)) {
    absl::StrAppendFormat(&out, "\\u%04x", code);
  } else {
    out.append(text.data(), length);
  }
  return length;
}

// Copies JSON text without the white space between its tokens.
void AppendEmbedded(absl::string_view json, std::string& out) {
  if (json.empty()) out += "null";
  bool in_string = false;
  for (size_t i = 0; i < json.size();) {
    const char c = json[i];
    if (c == '\\') {
      out.append(json.data() + i, std::min<size_t>(2, json.size() - i));
      i += 2;
    } else if (in_string && c != '"' && kSuspect[static_cast<unsigned char>(c)]) {
      i += AppendCharacter(json.substr(i), out);
    } else {
      if (c == '"') in_string = !in_string;
      if (in_string || !absl::ascii_isspace(c)) out += c;
      ++i;
    }
  }
}

void AppendText(const std::string& text, v1::JsonForm form, bool is_bytes, std::string& out) {
  if (form == v1::JSON_FORM_EMBEDDED) {
    AppendEmbedded(text, out);
  } else if (form == v1::JSON_FORM_TEXT) {
    AppendJsonString(RepairUtf8(text), out);
  } else if (is_bytes) {
    absl::StrAppend(&out, "\"", absl::BytesToHexString(text), "\"");
  } else {
    AppendJsonString(text, out);
  }
}

template <typename Number>
void AppendNumber(Number number, std::string& out) {
  if (!std::isfinite(static_cast<double>(number))) {
    out += "null";
    return;
  }
  std::array<char, 32> digits;
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

// A Timestamp or a Duration, which have the same two fields.
void AppendTime(const Message& message, std::string& out) {
  const Descriptor& type = *message.GetDescriptor();
  const Reflection& reflection = *message.GetReflection();
  const absl::Duration span = absl::Seconds(reflection.GetInt64(message, type.field(0))) +
                              absl::Nanoseconds(reflection.GetInt32(message, type.field(1)));
  if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP) {
    out += absl::FormatTime("\"%E4Y-%m-%dT%H:%M:%E3SZ\"", absl::UnixEpoch() + span,
                            absl::UTCTimeZone());
    return;
  }
  const std::string seconds = absl::StrFormat("%.6f", absl::ToDoubleSeconds(span));
  const absl::string_view digits(seconds.data(), seconds.find_last_not_of('0') + 1);
  absl::StrAppend(&out, "\"", absl::StripSuffix(digits, "."), "s\"");
}

}  // namespace

void AppendJsonString(absl::string_view text, std::string& out) {
  out += '"';
  const char* next = text.data();
  const char* const end = next + text.size();
  while (true) {
    const char* const plain = next;
    while (next != end && !kSuspect[static_cast<unsigned char>(*next)]) ++next;
    out.append(plain, next - plain);
    if (next == end) break;
    if (*next == '"' || *next == '\\') out += '\\';
    next += AppendCharacter(absl::string_view(next, end - next), out);
  }
  out += '"';
}

std::string EnumWord(const google::protobuf::EnumDescriptor* type, int number) {
  const google::protobuf::EnumValueDescriptor* value = type->FindValueByNumber(number);
  if (value == nullptr) return "";
  std::string prefix;
  for (const char c : type->name()) {
    if (absl::ascii_isupper(c) && !prefix.empty()) prefix += '_';
    prefix += absl::ascii_toupper(c);
  }
  const absl::string_view name = absl::StripPrefix(value->name(), prefix + "_");
  if (name == "UNSPECIFIED") return "";
  return absl::AsciiStrToLower(absl::StrReplaceAll(name, {{"_", "-"}}));
}

const FieldDescriptor& UnwrappedField(const Message& wrapper) {
  const FieldDescriptor* first = wrapper.GetDescriptor()->field(0);
  if (first->containing_oneof() == nullptr) return *first;
  const FieldDescriptor* chosen =
      wrapper.GetReflection()->GetOneofFieldDescriptor(wrapper, first->containing_oneof());
  return chosen == nullptr ? *first : *chosen;
}

struct JsonWriter::Field {
  const FieldDescriptor* descriptor;
  // The quoted name and its colon, after a comma unless it is the first.
  std::string key;
  FieldDescriptor::CppType cpp_type;
  v1::JsonForm form;
  bool is_bytes;
  bool is_map;
  bool has_presence;
  // Of a message or a map's entry.
  const Type* type = nullptr;
  // Of an enum: the JSON of each value that is not null.
  absl::flat_hash_map<int, std::string> words;
};

struct JsonWriter::Type {
  bool is_time = false;
  std::vector<Field> fields;
};

JsonWriter::JsonWriter() = default;
JsonWriter::~JsonWriter() = default;

const JsonWriter::Type& JsonWriter::TypeOf(const Descriptor* descriptor) {
  if (const auto known = types_.find(descriptor); known != types_.end()) return *known->second;
  Type& type = *(types_[descriptor] = std::make_unique<Type>());
  type.is_time = descriptor->well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP ||
                 descriptor->well_known_type() == Descriptor::WELLKNOWNTYPE_DURATION;
  for (int i = 0; i < descriptor->field_count(); ++i) {
    const FieldDescriptor* source = descriptor->field(i);
    Field field = {.descriptor = source,
                   .key = i == 0 ? "" : ",",
                   .cpp_type = source->cpp_type(),
                   .form = source->options().GetExtension(v1::json_form),
                   .is_bytes = source->type() == FieldDescriptor::TYPE_BYTES,
                   .is_map = source->is_map(),
                   .has_presence = source->has_presence()};
    AppendJsonString(source->json_name(), field.key);
    field.key += ':';
    if (source->message_type() != nullptr) field.type = &TypeOf(source->message_type());
    for (int v = 0; source->enum_type() != nullptr && v < source->enum_type()->value_count(); ++v) {
      const int number = source->enum_type()->value(v)->number();
      const std::string word = EnumWord(source->enum_type(), number);
      if (!word.empty()) field.words[number] = absl::StrCat("\"", word, "\"");
    }
    type.fields.push_back(std::move(field));
  }
  return type;
}

void JsonWriter::Append(const Message& message, std::string& out) {
  AppendMessage(message, TypeOf(message.GetDescriptor()), out);
}

void JsonWriter::AppendMessage(const Message& message, const Type& type, std::string& out) {
  if (type.is_time) return AppendTime(message, out);
  const Reflection& reflection = *message.GetReflection();
  out += '{';
  for (const Field& field : type.fields) {
    out += field.key;
    AppendField(message, reflection, field, out);
  }
  out += '}';
}

void JsonWriter::AppendField(const Message& message, const FieldDescriptor& field,
                             std::string& out) {
  AppendField(message, *message.GetReflection(),
              TypeOf(field.containing_type()).fields[field.index()], out);
}

void JsonWriter::AppendField(const Message& message, const Reflection& reflection,
                             const Field& field, std::string& out) {
  if (field.is_map) {
    AppendMap(message, field, out);
  } else if (field.descriptor->is_repeated()) {
    out += '[';
    for (int i = 0, size = reflection.FieldSize(message, field.descriptor); i < size; ++i) {
      if (i > 0) out += ',';
      AppendValue(message, reflection, field, i, out);
    }
    out += ']';
  } else if (field.has_presence && !reflection.HasField(message, field.descriptor)) {
    out += "null";
  } else {
    AppendValue(message, reflection, field, -1, out);
  }
}

void JsonWriter::AppendMap(const Message& message, const Field& field, std::string& out) {
  const Reflection& reflection = *message.GetReflection();
  const Field& key_field = field.type->fields[0];
  std::vector<std::pair<std::string, const Message*>> entries(
      reflection.FieldSize(message, field.descriptor));
  for (int i = 0; auto& [key, entry] : entries) {
    entry = &reflection.GetRepeatedMessage(message, field.descriptor, i++);
    if (key_field.cpp_type == FieldDescriptor::CPPTYPE_STRING) {
      key = entry->GetReflection()->GetString(*entry, key_field.descriptor);
    } else {
      AppendValue(*entry, *entry->GetReflection(), key_field, -1, key);
    }
  }
  std::ranges::sort(entries);
  out += '{';
  for (const auto& [key, entry] : entries) {
    if (entry != entries[0].second) out += ',';
    AppendJsonString(key, out);
    out += ':';
    AppendValue(*entry, *entry->GetReflection(), field.type->fields[1], -1, out);
  }
  out += '}';
}

void JsonWriter::AppendValue(const Message& message, const Reflection& reflection,
                             const Field& field, int index, std::string& out) {
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (reflection.*single)(message, field.descriptor)
                     : (reflection.*repeated)(message, field.descriptor, index);
  };
  switch (field.cpp_type) {
    case FieldDescriptor::CPPTYPE_INT32:
      return AppendNumber(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32), out);
    case FieldDescriptor::CPPTYPE_INT64:
      return AppendNumber(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64), out);
    case FieldDescriptor::CPPTYPE_UINT32:
      return AppendNumber(get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32), out);
    case FieldDescriptor::CPPTYPE_UINT64:
      return AppendNumber(get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64), out);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return AppendNumber(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble), out);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return AppendNumber(get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat), out);
    case FieldDescriptor::CPPTYPE_BOOL:
      out += get(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? "true" : "false";
      return;
    case FieldDescriptor::CPPTYPE_ENUM: {
      const auto word =
          field.words.find(get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue));
      out += word == field.words.end() ? "null" : word->second.c_str();
      return;
    }
    case FieldDescriptor::CPPTYPE_STRING: {
      std::string scratch;
      return AppendText(
          index < 0
              ? reflection.GetStringReference(message, field.descriptor, &scratch)
              : reflection.GetRepeatedStringReference(message, field.descriptor, index, &scratch),
          field.form, field.is_bytes, out);
    }
    case FieldDescriptor::CPPTYPE_MESSAGE: {
      const Message& value = index < 0
                                 ? reflection.GetMessage(message, field.descriptor)
                                 : reflection.GetRepeatedMessage(message, field.descriptor, index);
      if (field.form != v1::JSON_FORM_UNWRAPPED) return AppendMessage(value, *field.type, out);
      return AppendField(value, *value.GetReflection(),
                         field.type->fields[UnwrappedField(value).index()], out);
    }
  }
}

}  // namespace parallax::base
