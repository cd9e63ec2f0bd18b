#include "auditor/index/storage/string_interner.h"

#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <string_view>

namespace parallax::auditor {

uint64_t HashOfText(absl::string_view text) {
  return std::hash<std::string_view>()({text.data(), text.size()});
}

// An open-addressed table that fills one block.
struct StringInterner::Bucket {
  static constexpr uint32_t kSlots = 340;
  static constexpr uint32_t kMaxFilled = 300;

  // The slot that has the hash, or else the free one where it belongs.
  uint32_t SlotOf(uint64_t hash) const {
    auto slot = static_cast<uint32_t>(((hash >> 32) * kSlots) >> 32);
    while (numbers[slot] != 0 && hashes[slot] != hash) slot = slot + 1 == kSlots ? 0 : slot + 1;
    return slot;
  }

  void Insert(uint64_t hash, uint32_t number) {
    const uint32_t slot = SlotOf(hash);
    hashes[slot] = hash;
    numbers[slot] = number;
    ++filled;
  }

  std::array<uint64_t, kSlots> hashes;
  std::array<uint32_t, kSlots> numbers;
  uint32_t filled;
  // How many low bits its hashes have in common.
  uint32_t depth;
};

uint32_t StringInterner::NumberOf(absl::string_view text) {
  static_assert(sizeof(Bucket) <= Scratch::kBlockBytes);
  if (directory_.empty()) directory_.push_back(scratch_.NewBlock());
  const uint64_t hash = HashOfText(text);
  while (true) {
    const auto& bucket = *reinterpret_cast<const Bucket*>(scratch_.Read(directory_[PlaceOf(hash)]));
    if (const uint32_t known = bucket.numbers[bucket.SlotOf(hash)]; known != 0) return known;
    if (bucket.filled < Bucket::kMaxFilled) break;
    Split(hash);
  }
  reinterpret_cast<Bucket*>(scratch_.Write(directory_[PlaceOf(hash)]))->Insert(hash, ++count_);
  const Extent extent = texts_.Add(text);
  extents_.Edit(count_) = extent;
  return count_;
}

void StringInterner::Split(uint64_t hash) {
  const uint32_t block = directory_[PlaceOf(hash)];
  const Bucket full = *reinterpret_cast<const Bucket*>(scratch_.Read(block));
  const size_t bit = size_t{1} << full.depth;
  std::array<Bucket, 2> halves = {{{.depth = full.depth + 1}, {.depth = full.depth + 1}}};
  for (uint32_t slot = 0; slot < Bucket::kSlots; ++slot) {
    if (full.numbers[slot] == 0) continue;
    halves[(full.hashes[slot] & bit) == 0 ? 0 : 1].Insert(full.hashes[slot], full.numbers[slot]);
  }

  if (bit == directory_.size()) {
    directory_.resize(2 * bit);
    std::memcpy(&directory_[bit], directory_.data(), bit * sizeof(uint32_t));
  }
  const uint32_t sibling = scratch_.NewBlock();
  std::memcpy(scratch_.Write(sibling), &halves[1], sizeof(Bucket));
  std::memcpy(scratch_.Write(block), &halves[0], sizeof(Bucket));
  for (size_t place = (hash & (bit - 1)) | bit; place < directory_.size(); place += 2 * bit) {
    directory_[place] = sibling;
  }
}

}  // namespace parallax::auditor
