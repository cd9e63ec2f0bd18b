#include "export/disk_set.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "absl/hash/hash.h"
#include "base/file.h"

namespace parallax::exports {
namespace {

uint64_t HashOf(absl::string_view kind, absl::string_view name) {
  return std::max<uint64_t>(
      1, absl::Hash<std::pair<absl::string_view, absl::string_view>>()({kind, name}));
}

off_t OffsetOf(uint64_t slot) { return static_cast<off_t>(slot * sizeof(uint64_t)); }

// What lies past the end of the file stays zero.
template <size_t kCount>
bool ReadSlots(FILE* file, uint64_t first, std::array<uint64_t, kCount>& slots) {
  slots.fill(0);
  return pread(fileno(file), slots.data(), sizeof slots, OffsetOf(first)) >= 0;
}

}  // namespace

bool DiskSet::Insert(absl::string_view kind, absl::string_view name) {
  const uint64_t hash = HashOf(kind, name);
  const Probe in_memory = FindInMemory(hash);
  if (in_memory.found) return false;
  if (in_memory_ < memory_.size() / 2) {
    memory_[in_memory.slot] = hash;
    ++in_memory_;
    return true;
  }
  if (on_disk_ >= disk_.slots / 2) Grow();
  const Probe on_disk = FindOnDisk(disk_, hash);
  if (on_disk.found) return false;
  AddOnDisk(disk_, on_disk.slot, hash);
  ++on_disk_;
  return true;
}

bool DiskSet::Contains(absl::string_view kind, absl::string_view name) {
  const uint64_t hash = HashOf(kind, name);
  return FindInMemory(hash).found || (on_disk_ > 0 && FindOnDisk(disk_, hash).found);
}

DiskSet::Probe DiskSet::FindInMemory(uint64_t hash) const {
  const uint64_t mask = memory_.size() - 1;
  uint64_t slot = hash & mask;
  while (memory_[slot] != 0 && memory_[slot] != hash) slot = (slot + 1) & mask;
  return {slot, memory_[slot] == hash};
}

// A run of taken slots does not wrap around: it lengthens the file.
DiskSet::Probe DiskSet::FindOnDisk(const Table& table, uint64_t hash) {
  std::array<uint64_t, 16> run = {};
  for (uint64_t slot = hash & (table.slots - 1); status_.ok();) {
    if (!ReadSlots(table.file.get(), slot, run)) Fail("read");
    for (const uint64_t held : run) {
      if (held == 0 || held == hash) return {slot, held == hash};
      ++slot;
    }
  }
  return {};
}

void DiskSet::AddOnDisk(const Table& table, uint64_t slot, uint64_t hash) {
  if (status_.ok() && pwrite(fileno(table.file.get()), &hash, sizeof hash, OffsetOf(slot)) < 0) {
    Fail("write");
  }
}

void DiskSet::Grow() {
  if (!status_.ok()) return;
  Table larger = {.file{std::tmpfile()}, .slots = 4 * std::max(disk_.slots, memory_.size())};
  if (larger.file == nullptr) Fail("make");
  std::array<uint64_t, 4096> batch = {};
  for (uint64_t first = 0, moved = 0; moved < on_disk_ && status_.ok(); first += batch.size()) {
    if (!ReadSlots(disk_.file.get(), first, batch)) Fail("read");
    for (const uint64_t hash : batch) {
      if (hash == 0) continue;
      AddOnDisk(larger, FindOnDisk(larger, hash).slot, hash);
      ++moved;
    }
  }
  disk_ = std::move(larger);
}

void DiskSet::Fail(absl::string_view action) {
  status_ = absl::InternalError(base::FileError(action, "a temporary file", errno).message());
}

}  // namespace parallax::exports
