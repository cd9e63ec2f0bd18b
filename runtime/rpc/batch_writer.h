#ifndef PARALLAX_RUNTIME_RPC_BATCH_WRITER_H_
#define PARALLAX_RUNTIME_RPC_BATCH_WRITER_H_

#include <cstddef>

#include "absl/status/status.h"
#include "base/status_macros.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "grpcpp/support/sync_stream.h"

namespace parallax::runtime {

inline absl::Status CallerHasGone() { return absl::CancelledError("the caller has gone"); }

// How much one response of a stream holds.
inline constexpr size_t kResponseBytes = size_t{1} << 20;

// Streams items in responses of about a megabyte. A larger item travels alone.
template <typename Response, typename Item>
class BatchWriter {
 public:
  using Items = google::protobuf::RepeatedPtrField<Item>;

  BatchWriter(grpc::ServerWriter<Response>& stream, Items* (Response::*items)())
      : stream_(stream), items_(*(response_.*items)()) {}

  // Takes the item's contents.
  absl::Status Add(Item& item) {
    const size_t size = item.ByteSizeLong();
    if (bytes_ + size > kResponseBytes) RETURN_IF_ERROR(Flush());
    items_.Add()->Swap(&item);
    bytes_ += size;
    return absl::OkStatus();
  }

  absl::Status Flush() {
    if (items_.empty()) return absl::OkStatus();
    const bool written = stream_.Write(response_);
    items_.DeleteSubrange(0, items_.size());
    bytes_ = 0;
    return written ? absl::OkStatus() : CallerHasGone();
  }

 private:
  grpc::ServerWriter<Response>& stream_;
  Response response_;
  Items& items_;
  size_t bytes_ = 0;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_RPC_BATCH_WRITER_H_
