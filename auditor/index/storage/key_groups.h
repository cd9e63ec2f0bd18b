#ifndef PARALLAX_AUDITOR_INDEX_STORAGE_KEY_GROUPS_H_
#define PARALLAX_AUDITOR_INDEX_STORAGE_KEY_GROUPS_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// Gathers numbers under keys, and then gives them back key by key, both in ascending order and
// without repeats. It is an external merge sort, whose runs lie in a `Scratch`.
class KeyGroups {
 public:
  KeyGroups(Scratch& scratch, size_t memory_bytes);

  // `member` must not be 0. Only before the first `NextGroup`.
  void Add(uint64_t key, uint32_t member);

  // Moves to the first or the next group. False after the last.
  bool NextGroup();
  uint64_t key() const { return key_; }
  bool has_one_member() const { return members_.size() == 1 && !HasMore(); }
  // 0 after the group's last.
  uint32_t NextMember();
  // Goes back to the group's first member.
  void Rewind() { next_member_ = 0; }

 private:
  struct Pair {
    auto operator<=>(const Pair&) const = default;

    uint64_t key;
    uint32_t member;
  };

  // What is left of a sorted run.
  struct Run {
    bool operator>(const Run& other) const { return head > other.head; }

    Pair head;
    uint64_t next;
    uint64_t end;
  };

  void CloseRun();
  bool HasMore() const { return !runs_.empty() && runs_.front().head.key == key_; }
  Pair TakeLeast();

  size_t run_length_;
  std::vector<Pair> unsorted_;
  ScratchArray<Pair> sorted_;
  // A heap, with the least head in front.
  std::vector<Run> runs_;
  bool is_reading_ = false;
  uint64_t key_ = 0;
  ScratchArray<uint32_t> members_;
  uint64_t next_member_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_STORAGE_KEY_GROUPS_H_
