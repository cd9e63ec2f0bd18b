#ifndef PARALLAX_BASE_TEXT_JSON_WRITER_H_
#define PARALLAX_BASE_TEXT_JSON_WRITER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace parallax::base {

// Writes any message as JSON on one line, by the rules in parallax/v1/json.proto. Maps are sorted
// by key. It remembers what it learns about each type, so keep one for many messages. Not
// thread-safe.
class JsonWriter {
 public:
  JsonWriter();
  ~JsonWriter();

  void Append(const google::protobuf::Message& message, std::string& out);
  // The value of one of the message's fields.
  void AppendField(const google::protobuf::Message& message,
                   const google::protobuf::FieldDescriptor& field, std::string& out);

 private:
  struct Field;
  struct Type;

  const Type& TypeOf(const google::protobuf::Descriptor* descriptor);
  void AppendMessage(const google::protobuf::Message& message, const Type& type, std::string& out);
  void AppendField(const google::protobuf::Message& message,
                   const google::protobuf::Reflection& reflection, const Field& field,
                   std::string& out);
  void AppendMap(const google::protobuf::Message& message, const Field& field, std::string& out);
  // `index` is -1 unless the field is repeated.
  void AppendValue(const google::protobuf::Message& message,
                   const google::protobuf::Reflection& reflection, const Field& field, int index,
                   std::string& out);

  absl::flat_hash_map<const google::protobuf::Descriptor*, std::unique_ptr<Type>> types_;
};

// Appends UTF-8 `text` in quotes. Control characters, bidirectional overrides, U+2028 and U+2029
// are escaped, so the result is safe on a terminal and is one line to every reader.
void AppendJsonString(absl::string_view text, std::string& out);

// The field that stands for a message in JSON_FORM_UNWRAPPED.
const google::protobuf::FieldDescriptor& UnwrappedField(const google::protobuf::Message& wrapper);

// "not-needed" for RENDER_STATUS_NOT_NEEDED; "" for an unspecified or unknown value.
std::string EnumWord(const google::protobuf::EnumDescriptor* type, int number);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TEXT_JSON_WRITER_H_
