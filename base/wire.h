#ifndef PARALLAX_BASE_WIRE_H_
#define PARALLAX_BASE_WIRE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "google/protobuf/arena.h"

// For messages with thousands of links, which cost more to take apart and put together than to use.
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

// Makes messages whose parts are all freed at once, with it. Moving a part out of one copies it.
class MessageArena {
 public:
  MessageArena() : arena_(Options()) {}

  template <typename Message>
  Message& New() {
    return *google::protobuf::Arena::CreateMessage<Message>(&arena_);
  }

  // Frees all its messages.
  void Reset() { arena_.Reset(); }

 private:
  static google::protobuf::ArenaOptions Options() {
    google::protobuf::ArenaOptions options;
    options.start_block_size = size_t{8} << 10;
    options.max_block_size = size_t{64} << 10;
    return options;
  }

  google::protobuf::Arena arena_;
};

}  // namespace parallax::base

#endif  // PARALLAX_BASE_WIRE_H_
