#ifndef PARALLAX_RUNTIME_BLOBS_SPOOL_H_
#define PARALLAX_RUNTIME_BLOBS_SPOOL_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/file.h"
#include "runtime/blobs/body_budget.h"

namespace parallax::runtime {

// Holds a body while it arrives or waits in a queue, and never waits for memory: what the budget
// has no room for goes, compressed, to a file without a name. Not thread-safe.
class Spool {
 public:
  explicit Spool(BodyBudget& budget) : budget_(budget.shared_from_this()) {}

  // A failure to write sticks, and fails all reading.
  void Append(absl::string_view bytes);

  // Passes the bytes to `visit` piece by piece, until it returns false.
  absl::Status Read(absl::FunctionRef<bool(absl::string_view)> visit) const;
  absl::StatusOr<std::string> ReadAll() const;

  size_t size() const { return size_; }
  const absl::Status& status() const { return status_; }

 private:
  struct HeldPiece {
    BodyBudget::Reservation room;
    std::string bytes;
  };

  absl::Status MoveTail();
  absl::Status WritePiece(absl::string_view piece);
  absl::StatusOr<std::string> ReadPiece(size_t offset, size_t frame_bytes) const;

  const std::shared_ptr<BodyBudget> budget_;
  // The body is these pieces, then those in the file, then the tail.
  std::vector<HeldPiece> held_;
  std::optional<base::File> file_;
  std::vector<size_t> frame_sizes_;
  std::string tail_;
  size_t size_ = 0;
  absl::Status status_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_SPOOL_H_
