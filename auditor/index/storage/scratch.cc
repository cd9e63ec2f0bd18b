#include "auditor/index/storage/scratch.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "absl/status/statusor.h"

namespace parallax::auditor {
namespace {

constexpr uint64_t kFileEffort = 64;

off_t OffsetOf(uint32_t block) { return static_cast<off_t>((block - 1) * Scratch::kBlockBytes); }

// Moves a whole block with pread or pwrite, and returns an errno value.
template <typename Call, typename Byte>
int Transfer(Call call, const base::File& file, Byte* bytes, uint32_t block) {
  for (size_t done = 0; done < Scratch::kBlockBytes;) {
    const ssize_t count = call(file.descriptor(), bytes + done, Scratch::kBlockBytes - done,
                               OffsetOf(block) + static_cast<off_t>(done));
    if (count == 0) return EIO;
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) done += count;
  }
  return 0;
}

absl::StatusOr<base::File> OpenNamelessFile() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "parallax-XXXXXX";
  if (error) return base::FileError("find", "the temporary folder", error.value());
  const int made = mkostemp(path.data(), O_CLOEXEC);
  if (made < 0) return base::FileError("make", path, errno);
  close(made);
  absl::StatusOr<base::File> file = base::File::Open(path, O_RDWR);
  unlink(path.c_str());
  return file;
}

}  // namespace

Scratch::Scratch(std::string path, size_t memory_bytes)
    : path_(std::move(path)), max_frames_(std::max<size_t>(memory_bytes / kBlockBytes, 1)) {}

uint32_t Scratch::NewBlock() {
  const auto block = static_cast<uint32_t>(places_.size());
  places_.push_back(kInFile);
  Frame& frame = TakeFrame(block);
  frame.bytes.fill(0);
  frame.is_dirty = true;
  return block;
}

Scratch::Frame& Scratch::Load(uint32_t block) {
  effort_ += kFileEffort;
  Frame& frame = TakeFrame(block);
  if (status_.ok() && file_.has_value()) {
    const int error = Transfer(pread, *file_, frame.bytes.data(), block);
    if (error != 0) status_ = base::FileError("read", file_->path(), error);
  }
  if (!status_.ok()) frame.bytes.fill(0);
  return frame;
}

Scratch::Frame& Scratch::TakeFrame(uint32_t block) {
  if (frames_.size() < max_frames_) {
    clock_hand_ = frames_.size();
    frames_.push_back(std::make_unique_for_overwrite<Frame>());
  } else {
    do {
      clock_hand_ = (clock_hand_ + 1) % frames_.size();
    } while (std::exchange(frames_[clock_hand_]->was_used, false));
    const Frame& evicted = *frames_[clock_hand_];
    if (evicted.is_dirty) Save(evicted);
    places_[evicted.block] = kInFile;
  }
  places_[block] = static_cast<uint32_t>(clock_hand_);
  Frame& frame = *frames_[clock_hand_];
  frame.block = block;
  frame.is_dirty = false;
  frame.was_used = true;
  return frame;
}

void Scratch::Save(const Frame& frame) {
  effort_ += kFileEffort;
  if (!status_.ok()) return;
  if (!file_.has_value()) {
    absl::StatusOr<base::File> file =
        path_.empty() ? OpenNamelessFile()
                      : base::File::Open(path_, O_RDWR | O_CREAT | O_TRUNC, 0600);
    status_ = file.status();
    if (!file.ok()) return;
    file_ = *std::move(file);
  }
  const int error = Transfer(pwrite, *file_, frame.bytes.data(), frame.block);
  if (error != 0) status_ = base::FileError("write", file_->path(), error);
}

Extent ScratchTexts::Add(absl::string_view text) {
  constexpr size_t kMaxBytes = (size_t{1} << 22) - 1;
  text = text.substr(0, kMaxBytes);
  const Extent extent = {.begin = size_, .size = text.size()};
  while (!text.empty()) {
    const size_t offset = size_ % Scratch::kBlockBytes;
    if (offset == 0) blocks_.push_back(scratch_.NewBlock());
    const size_t count = std::min(text.size(), Scratch::kBlockBytes - offset);
    std::memcpy(scratch_.Write(blocks_.back()) + offset, text.data(), count);
    text.remove_prefix(count);
    size_ += count;
  }
  return extent;
}

std::string ScratchTexts::operator[](Extent extent) const {
  std::string text;
  for (uint64_t at = extent.begin; at < extent.end();) {
    const size_t offset = at % Scratch::kBlockBytes;
    const size_t count = std::min(extent.end() - at, Scratch::kBlockBytes - offset);
    text.append(scratch_.Read(blocks_[at / Scratch::kBlockBytes]) + offset, count);
    at += count;
  }
  return text;
}

}  // namespace parallax::auditor
