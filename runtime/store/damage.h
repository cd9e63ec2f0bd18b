#ifndef PARALLAX_RUNTIME_STORE_DAMAGE_H_
#define PARALLAX_RUNTIME_STORE_DAMAGE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace parallax::runtime {

// DATA_LOSS, with the way out.
absl::Status DamageError(absl::string_view folder, absl::string_view cause);

// The files of a database's folder, sorted.
std::vector<std::filesystem::path> FilesIn(const std::string& folder);

inline bool IsTable(const std::filesystem::path& file) { return file.extension() == ".sst"; }
inline bool IsLog(const std::filesystem::path& file) { return file.extension() == ".log"; }

// Whether the last block of a log or a manifest holds what no writer wrote. RocksDB takes that for
// a write that a kill cut short, and passes over it.
bool EndsInGarbage(const std::filesystem::path& file);

// Looks for the damage with which RocksDB would open, empty or with less than it had.
absl::Status CheckFiles(const std::string& folder);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STORE_DAMAGE_H_
