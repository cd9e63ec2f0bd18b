#ifndef PARALLAX_AUDITOR_INDEX_STORAGE_SCRATCH_H_
#define PARALLAX_AUDITOR_INDEX_STORAGE_SCRATCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/file.h"

namespace parallax::auditor {

// Blocks of working storage, of which a fixed number are in memory. The rest are in a file, which
// is made only when memory is full. Each block costs eight bytes of memory wherever it is.
//
// The first failure stays in `status()`, and what is read after it is meaningless but harmless.
class Scratch {
 public:
  static constexpr size_t kBlockBytes = 4096;

  // With an empty `path`, the file is a nameless one in the temporary folder.
  Scratch(std::string path, size_t memory_bytes);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  // The number, never 0, of a new block of zeros.
  uint32_t NewBlock();
  // The block's bytes, which last until the next call.
  const char* Read(uint32_t block) { return Touch(block).bytes.data(); }
  char* Write(uint32_t block) {
    Frame& frame = Touch(block);
    frame.is_dirty = true;
    return frame.bytes.data();
  }

  const absl::Status& status() const { return status_; }
  // Grows with every access, and faster with those that went to the file.
  uint64_t effort() const { return effort_; }

 private:
  struct Frame {
    alignas(uint64_t) std::array<char, kBlockBytes> bytes;
    uint32_t block;
    bool is_dirty;
    bool was_used;
  };

  Frame& Touch(uint32_t block) {
    ++effort_;
    const uint32_t place = places_[block];
    Frame& frame = place == kInFile ? Load(block) : *frames_[place];
    frame.was_used = true;
    return frame;
  }
  Frame& Load(uint32_t block);
  Frame& TakeFrame(uint32_t block);
  void Save(const Frame& frame);

  static constexpr uint32_t kInFile = UINT32_MAX;

  std::string path_;
  size_t max_frames_;
  std::optional<base::File> file_;
  std::vector<std::unique_ptr<Frame>> frames_;
  // For each block, its frame.
  std::vector<uint32_t> places_ = {kInFile};
  size_t clock_hand_ = 0;
  uint64_t effort_ = 0;
  absl::Status status_;
};

// An endless array, in which every item starts as zero bytes.
template <typename Item>
class ScratchArray {
 public:
  static_assert(std::is_trivially_copyable_v<Item> && sizeof(Item) <= Scratch::kBlockBytes);

  explicit ScratchArray(Scratch& scratch) : scratch_(scratch) {}

  Item operator[](uint64_t index) const {
    const uint64_t part = index / kPerBlock;
    if (part >= blocks_.size() || blocks_[part] == 0) return Item{};
    return reinterpret_cast<const Item*>(scratch_.Read(blocks_[part]))[index % kPerBlock];
  }

  // The reference lasts until anything else in the same `Scratch` is used.
  Item& Edit(uint64_t index) {
    const uint64_t part = index / kPerBlock;
    if (part >= blocks_.size()) blocks_.resize(part + 1);
    if (blocks_[part] == 0) blocks_[part] = scratch_.NewBlock();
    return reinterpret_cast<Item*>(scratch_.Write(blocks_[part]))[index % kPerBlock];
  }

  // For use as a list. `Rewind` keeps the blocks, with what is in them.
  void Append(const Item& item) { Edit(size_++) = item; }
  uint64_t size() const { return size_; }
  void Rewind() { size_ = 0; }

 private:
  static constexpr size_t kPerBlock = Scratch::kBlockBytes / sizeof(Item);

  Scratch& scratch_;
  std::vector<uint32_t> blocks_;
  uint64_t size_ = 0;
};

// Where a run of items or bytes lies.
struct Extent {
  bool empty() const { return size == 0; }
  uint64_t end() const { return begin + size; }

  uint64_t begin : 42;
  uint64_t size : 22;
};

// Byte strings. One that is too long for an `Extent` is cut.
class ScratchTexts {
 public:
  explicit ScratchTexts(Scratch& scratch) : scratch_(scratch) {}

  Extent Add(absl::string_view text);
  std::string operator[](Extent extent) const;

 private:
  Scratch& scratch_;
  std::vector<uint32_t> blocks_;
  uint64_t size_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_STORAGE_SCRATCH_H_
