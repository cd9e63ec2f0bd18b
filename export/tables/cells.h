#ifndef PARALLAX_EXPORT_TABLES_CELLS_H_
#define PARALLAX_EXPORT_TABLES_CELLS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "base/text/json_writer.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace parallax::exports {

// A record is the fields of one message or more, side by side.
using RecordParts = absl::Span<const google::protobuf::Message* const>;
using RecordTypes = std::vector<const google::protobuf::Descriptor*>;

// What a column of a table holds. Times and enums are text; lists, maps and messages are JSON.
enum class CellType { kText, kInteger, kReal, kBoolean, kJson };

CellType CellTypeOf(const google::protobuf::FieldDescriptor& field);

// Gives fields as their JSON form has them, less the quotes and escapes around text.
class CellReader {
 public:
  // Replaces `value`, and says what it is. Nothing for null.
  std::optional<CellType> Read(const google::protobuf::Message& message,
                               const google::protobuf::FieldDescriptor& field, std::string& value);

 private:
  base::JsonWriter json_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_TABLES_CELLS_H_
