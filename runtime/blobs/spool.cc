#include "runtime/blobs/spool.h"

#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/metrics.h"
#include "base/status_macros.h"
#include "runtime/blobs/compression.h"

namespace parallax::runtime {
namespace {

constexpr size_t kPieceBytes = size_t{32} << 10;
// So that a few large bodies do not send all the small ones to disk.
constexpr size_t kMaxHeldPieces = (size_t{2} << 20) / kPieceBytes;

}  // namespace

void Spool::Append(absl::string_view bytes) {
  size_ += bytes.size();
  while (!bytes.empty() && status_.ok()) {
    const absl::string_view part = bytes.substr(0, kPieceBytes - tail_.size());
    bytes.remove_prefix(part.size());
    // Left to itself, a string would grow past a piece's size.
    if (!tail_.empty()) tail_.reserve(kPieceBytes);
    tail_.append(part.data(), part.size());
    if (tail_.size() == kPieceBytes) status_ = MoveTail();
  }
}

absl::Status Spool::MoveTail() {
  std::string piece = std::exchange(tail_, {});
  if (!file_ && held_.size() < kMaxHeldPieces) {
    if (auto room = budget_->TryReserve(BodyBudget::Use::kWaiting, piece.capacity())) {
      held_.push_back({*std::move(room), std::move(piece)});
      return absl::OkStatus();
    }
  }
  return WritePiece(piece);
}

absl::Status Spool::WritePiece(absl::string_view piece) {
  if (!file_) {
    static const base::Counter spooled("spooled_bodies_total", "Bodies that had to wait on disk.");
    spooled.Add();
    ASSIGN_OR_RETURN(base::File file, base::File::Scratch(budget_->spool_folder()));
    file_ = std::move(file);
  }
  ASSIGN_OR_RETURN(const std::string frame, CompressBlob(piece));
  frame_sizes_.push_back(frame.size());
  return file_->Write(frame);
}

absl::StatusOr<std::string> Spool::ReadPiece(size_t offset, size_t frame_bytes) const {
  std::string frame(frame_bytes, '\0');
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): there is no frame without the file.
  const base::File& file = *file_;
  if (pread(file.descriptor(), frame.data(), frame.size(), static_cast<off_t>(offset)) < 0) {
    return base::FileError("read", file.path(), errno);
  }
  return DecompressBlob(frame);
}

absl::Status Spool::Read(absl::FunctionRef<bool(absl::string_view)> visit) const {
  RETURN_IF_ERROR(status_);
  for (const HeldPiece& piece : held_) {
    if (!visit(piece.bytes)) return absl::OkStatus();
  }
  size_t offset = 0;
  for (const size_t frame_bytes : frame_sizes_) {
    ASSIGN_OR_RETURN(const std::string piece, ReadPiece(offset, frame_bytes));
    if (!visit(piece)) return absl::OkStatus();
    offset += frame_bytes;
  }
  visit(tail_);
  return absl::OkStatus();
}

absl::StatusOr<std::string> Spool::ReadAll() const {
  std::string bytes;
  bytes.reserve(size_);
  RETURN_IF_ERROR(Read([&](absl::string_view piece) {
    bytes.append(piece.data(), piece.size());
    return true;
  }));
  return bytes;
}

}  // namespace parallax::runtime
