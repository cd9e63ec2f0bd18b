#ifndef PARALLAX_COORDINATOR_FRONTIER_RECENT_URLS_H_
#define PARALLAX_COORDINATOR_FRONTIER_RECENT_URLS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/string_view.h"

namespace parallax::coordinator {

// A fixed-size memory of the links that a shard has just handled. Most links on a page are on its
// neighbours too, and this spares them a hash and a read of the store.
class RecentUrls {
 public:
  // A value for `epoch` under which nothing is remembered yet.
  uint64_t NewEpoch() { return ++epochs_; }

  // Whether the link is there at this depth or less.
  bool Contains(uint64_t epoch, absl::string_view href, bool nofollow, uint32_t depth) const {
    if (slots_.empty()) return false;
    const size_t hash = absl::HashOf(epoch, href, nofollow);
    const Slot& slot = slots_[hash % kSlots];
    return slot.hash == hash && slot.depth <= depth;
  }

  // Remembers the link. True if it was already there at this depth or less.
  bool SeenBefore(uint64_t epoch, absl::string_view href, bool nofollow, uint32_t depth) {
    if (slots_.empty()) slots_.resize(kSlots);
    const size_t hash = absl::HashOf(epoch, href, nofollow);
    Slot& slot = slots_[hash % kSlots];
    if (slot.hash == hash && slot.depth <= depth) return true;
    slot = {hash, depth};
    return false;
  }

 private:
  static constexpr size_t kSlots = size_t{1} << 15;

  struct Slot {
    size_t hash = 0;
    uint32_t depth = 0;
  };

  std::vector<Slot> slots_;
  uint64_t epochs_ = 0;
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_FRONTIER_RECENT_URLS_H_
