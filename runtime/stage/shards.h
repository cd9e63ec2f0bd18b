#ifndef PARALLAX_RUNTIME_STAGE_SHARDS_H_
#define PARALLAX_RUNTIME_STAGE_SHARDS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/ids.h"
#include "runtime/store/store.h"

namespace parallax::runtime {

// All the shards of one role, wherever each is running. The gRPC services are written against this,
// so any process can answer any call. Thread-safe. UNAVAILABLE means that a shard has no owner.
class Shards {
 public:
  virtual ~Shards() = default;

  virtual int count() const = 0;

  // Reads what the shard has committed. Two reads may see different steps.
  virtual std::unique_ptr<StoreReader> Reader(int shard) = 0;

  // Runs `Stage::Answer` in the shard's next step. After UNAVAILABLE it may or may not have run.
  virtual absl::StatusOr<std::string> Call(int shard, absl::string_view request) = 0;

  // The shard of a site id or a project.
  int Of(absl::string_view name) const {
    return static_cast<int>(base::RouteOf(name) % static_cast<uint64_t>(count()));
  }
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_SHARDS_H_
