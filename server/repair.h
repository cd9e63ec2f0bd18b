#ifndef PARALLAX_SERVER_REPAIR_H_
#define PARALLAX_SERVER_REPAIR_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/after_loss.h"
#include "runtime/store/salvage.h"
#include "server/data_directory.h"

namespace parallax::server {

struct RepairResult {
  // Where the damaged database now lies, unchanged.
  std::string damaged_folder;
  runtime::Salvaged salvaged;
  // These two are set only after a loss.
  coordinator::MendedRecords mended;
  uint64_t abandoned_audits = 0;
};

// Replaces a damaged database by all that can be read of it. Nothing, and no change, if it is
// sound.
absl::StatusOr<std::optional<RepairResult>> Repair(const DataDirectory& directory);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_REPAIR_H_
