#include "auditor/index/storage/key_groups.h"

#include <algorithm>
#include <functional>

namespace parallax::auditor {

KeyGroups::KeyGroups(Scratch& scratch, size_t memory_bytes)
    : run_length_(memory_bytes / sizeof(Pair)), sorted_(scratch), members_(scratch) {}

void KeyGroups::Add(uint64_t key, uint32_t member) {
  unsorted_.push_back({key, member});
  if (unsorted_.size() >= run_length_) CloseRun();
}

bool KeyGroups::NextGroup() {
  if (is_reading_) {
    while (HasMore()) TakeLeast();
  } else {
    CloseRun();
    unsorted_.shrink_to_fit();
    is_reading_ = true;
  }
  if (runs_.empty()) return false;
  const Pair first = TakeLeast();
  key_ = first.key;
  members_.Rewind();
  members_.Append(first.member);
  next_member_ = 0;
  return true;
}

uint32_t KeyGroups::NextMember() {
  if (next_member_ == members_.size()) {
    if (!HasMore()) return 0;
    members_.Append(TakeLeast().member);
  }
  return members_[next_member_++];
}

void KeyGroups::CloseRun() {
  if (unsorted_.empty()) return;
  std::sort(unsorted_.begin(), unsorted_.end());
  const uint64_t begin = sorted_.size();
  for (const Pair& pair : unsorted_) sorted_.Append(pair);
  runs_.push_back({.head = unsorted_.front(), .next = begin + 1, .end = sorted_.size()});
  std::push_heap(runs_.begin(), runs_.end(), std::greater<>());
  unsorted_.clear();
}

KeyGroups::Pair KeyGroups::TakeLeast() {
  const Pair least = runs_.front().head;
  while (!runs_.empty() && runs_.front().head == least) {
    std::pop_heap(runs_.begin(), runs_.end(), std::greater<>());
    if (Run& run = runs_.back(); run.next == run.end) {
      runs_.pop_back();
    } else {
      run.head = sorted_[run.next++];
      std::push_heap(runs_.begin(), runs_.end(), std::greater<>());
    }
  }
  return least;
}

}  // namespace parallax::auditor
