#include "extractor/process/shared_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace parallax::extractor {
namespace {

// Only what has been written takes memory.
constexpr size_t kRoom = size_t{4} << 20;

}  // namespace

SharedBuffer::SharedBuffer(int descriptor, Side side) {
  const bool writes = side == Side::kWriter;
  if (writes && ftruncate(descriptor, kRoom) != 0) return;
  void* const memory =
      mmap(nullptr, kRoom, writes ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) return;
  memory_ = static_cast<char*>(memory);
  room_ = kRoom;
}

SharedBuffer::~SharedBuffer() {
  if (memory_ != nullptr) munmap(memory_, room_);
}

bool SharedBuffer::Write(absl::string_view bytes) {
  if (bytes.size() > room_) return false;
  std::ranges::copy(bytes, memory_);
  return true;
}

}  // namespace parallax::extractor
