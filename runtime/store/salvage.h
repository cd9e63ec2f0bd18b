#ifndef PARALLAX_RUNTIME_STORE_SALVAGE_H_
#define PARALLAX_RUNTIME_STORE_SALVAGE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/store/database.h"

namespace parallax::runtime {

struct Salvaged {
  uint64_t records = 0;
  // For people: what could not be read. Empty if the copy is all that the database held.
  std::vector<std::string> losses;
};

// Copies all that can be read of the damaged database in `folder`, which is not changed, to `copy`.
// After a loss, the runtime's own keys (queues, and positions in Kafka) are left out, as they hold
// only for a whole store. `scratch_folder` is made and removed; it must be on the same file system.
absl::StatusOr<Salvaged> Salvage(const std::string& folder, const std::string& scratch_folder,
                                 Database& copy);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STORE_SALVAGE_H_
