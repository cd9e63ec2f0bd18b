#ifndef PARALLAX_RUNTIME_BLOBS_HELD_BODIES_H_
#define PARALLAX_RUNTIME_BLOBS_HELD_BODIES_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// One page's view of a body store, which holds back the small blobs that are put into one
// `BodyFolder`, for a `PackQueue`. Used by one thread at a time.
class HeldBodies final : public BodyStore {
 public:
  // `store` must outlive it.
  HeldBodies(BodyStore& store, std::string folder) : store_(store), folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }
  NamedBlobs TakeHeld() { return std::exchange(held_, {}); }

  absl::Status Put(absl::string_view key, absl::string_view bytes) override;
  absl::StatusOr<std::string> Get(absl::string_view key) override;

  absl::Status PutDurably(absl::string_view key, absl::string_view bytes) override {
    return store_.PutDurably(key, bytes);
  }
  absl::Status Delete(absl::string_view key) override { return store_.Delete(key); }
  absl::StatusOr<std::vector<std::string>> List(absl::string_view folder, absl::string_view after,
                                                size_t limit) override {
    return store_.List(folder, after, limit);
  }

 private:
  BodyStore& store_;
  const std::string folder_;
  NamedBlobs held_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_HELD_BODIES_H_
