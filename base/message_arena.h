#ifndef PARALLAX_BASE_MESSAGE_ARENA_H_
#define PARALLAX_BASE_MESSAGE_ARENA_H_

#include <cstddef>

#include "google/protobuf/arena.h"

namespace parallax::base {

// Allocates protobuf messages that are freed together with the arena, which is much quicker for
// messages with thousands of links. Moving a field out of such a message copies it.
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

#endif  // PARALLAX_BASE_MESSAGE_ARENA_H_
