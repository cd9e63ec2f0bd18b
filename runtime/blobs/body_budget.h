#ifndef PARALLAX_RUNTIME_BLOBS_BODY_BUDGET_H_
#define PARALLAX_RUNTIME_BLOBS_BODY_BUDGET_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "base/file.h"

namespace parallax::runtime {

// The memory for all the bodies in flight in one process: 256 MiB. Each use has a fixed share, so
// no use can wait for another. Only work on a whole body waits at all, and only for other such
// work, never for a site. It must be owned by a `std::shared_ptr`. Thread-safe.
class BodyBudget : public std::enable_shared_from_this<BodyBudget> {
 public:
  enum class Use : uint8_t {
    // Bodies that are arriving or in a queue. A `Spool` writes what does not fit to disk.
    kWaiting,
    // Bodies that a thread is decoding, storing or parsing.
    kWorking,
    // Pages that are with the renderer.
    kRendering,
  };

  static constexpr size_t kWaitingBytes = size_t{48} << 20;
  static constexpr size_t kWorkingBytes = size_t{96} << 20;
  static constexpr size_t kRenderingBytes = size_t{64} << 20;
  // The cache of render resources keeps to this by itself.
  static constexpr size_t kCacheBytes = size_t{48} << 20;
  static_assert(kWaitingBytes + kWorkingBytes + kRenderingBytes + kCacheBytes == 256 << 20);

  // Bytes of one share, until this is destroyed.
  class Reservation {
   public:
    Reservation(Reservation&&) = default;
    ~Reservation();

   private:
    friend class BodyBudget;
    Reservation(std::shared_ptr<BodyBudget> budget, Use use, size_t bytes)
        : budget_(std::move(budget)), use_(use), bytes_(bytes) {}

    std::shared_ptr<BodyBudget> budget_;
    Use use_;
    size_t bytes_;
  };

  explicit BodyBudget(std::string spool_folder = base::TemporaryFolder())
      : spool_folder_(std::move(spool_folder)) {}

  // Room for a body and for the copies that `use` makes of it, if the share has that now. A body
  // that is too large for its share gets all of it.
  std::optional<Reservation> TryReserve(Use use, size_t body_bytes);

  // The same for `Use::kWorking`, but it blocks until there is room. The holder must wait neither
  // for a site nor for a second reservation.
  Reservation ReserveForWork(size_t body_bytes);

  const std::string& spool_folder() const { return spool_folder_; }

 private:
  size_t& FreeBytes(Use use) { return free_bytes_[static_cast<size_t>(use)]; }

  const std::string spool_folder_;
  absl::Mutex mutex_;
  std::array<size_t, 3> free_bytes_ = {kWaitingBytes, kWorkingBytes, kRenderingBytes};
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_BODY_BUDGET_H_
