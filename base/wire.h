#ifndef PARALLAX_BASE_WIRE_H_
#define PARALLAX_BASE_WIRE_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

// Writes protobuf's wire format directly, which saves building a message of thousands of links only
// to serialise it.
namespace parallax::base {

inline void AppendVarint(uint64_t value, std::string& message) {
  for (; value >= 0x80; value >>= 7) message.push_back(static_cast<char>(value | 0x80));
  message.push_back(static_cast<char>(value));
}

// These add a field to a serialised protobuf message: an integer or a bool, and a string or a
// message that is itself serialised.
inline void AppendField(int number, uint64_t value, std::string& message) {
  AppendVarint(static_cast<uint64_t>(number) << 3, message);
  AppendVarint(value, message);
}
inline void AppendField(int number, absl::string_view bytes, std::string& message) {
  constexpr uint64_t kLengthDelimited = 2;
  AppendVarint(static_cast<uint64_t>(number) << 3 | kLengthDelimited, message);
  AppendVarint(bytes.size(), message);
  message.append(bytes.data(), bytes.size());
}

}  // namespace parallax::base

#endif  // PARALLAX_BASE_WIRE_H_
