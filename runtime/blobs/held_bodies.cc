#include "runtime/blobs/held_bodies.h"

#include "absl/strings/strip.h"
#include "runtime/blobs/pack.h"

namespace parallax::runtime {

absl::Status HeldBodies::Put(absl::string_view key, absl::string_view bytes) {
  const absl::string_view name = absl::StripPrefix(key, folder_);
  if (bytes.size() > kMaxPackedBlobBytes || !IsPackableName(name)) return store_.Put(key, bytes);
  held_.emplace(name, bytes);
  return absl::OkStatus();
}

absl::StatusOr<std::string> HeldBodies::Get(absl::string_view key) {
  const auto found = held_.find(absl::StripPrefix(key, folder_));
  return found == held_.end() ? store_.Get(key) : found->second;
}

}  // namespace parallax::runtime
