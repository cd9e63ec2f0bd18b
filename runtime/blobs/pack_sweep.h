#ifndef PARALLAX_RUNTIME_BLOBS_PACK_SWEEP_H_
#define PARALLAX_RUNTIME_BLOBS_PACK_SWEEP_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "runtime/blobs/body_store.h"

namespace parallax::runtime {

// Takes the unused blobs out of one site's packs, and merges small packs. Nothing may be stored for
// the site meanwhile, but it may be read.
//
// A new pack is durable before those that it replaces are deleted, so a sweep that is cut short
// leaves at most some blobs twice. A corrupt pack is left as it is.
class PackSweep {
 public:
  // `bodies` must outlive it.
  PackSweep(BodyStore& bodies, absl::string_view body_folder, bool dry_run)
      : bodies_(bodies), folder_(PackFolderOf(body_folder)), dry_run_(dry_run) {}

  // Does a bounded piece of work, and returns how many blobs it removed, or would have.
  absl::StatusOr<size_t> Continue(absl::FunctionRef<bool(absl::string_view name)> is_used);
  const std::string& folder() const { return folder_; }
  bool done() const { return keys_.has_value() && next_ == keys_->size(); }

 private:
  absl::Status Replace(const std::vector<std::string>& old_keys, const NamedBlobs& kept);

  BodyStore& bodies_;
  std::string folder_;
  bool dry_run_;
  std::optional<std::vector<std::string>> keys_;
  size_t next_ = 0;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_BLOBS_PACK_SWEEP_H_
