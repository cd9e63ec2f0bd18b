#ifndef PARALLAX_CLI_ARGS_CONFIG_FILE_H_
#define PARALLAX_CLI_ARGS_CONFIG_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::cli {

struct ConfigEntry {
  // With hyphens for underscores.
  std::string key;
  // As they would be written after a flag: one, or an array's elements.
  std::vector<std::string> values;
  // "parallax.toml:4".
  std::string place;
  std::string written_key;
  // A table has entries instead of values. An array of tables is one entry for each.
  bool is_table = false;
  std::vector<ConfigEntry> entries;
};

// Reads the TOML `text` of the file `name`, whose keys must be among `known_keys`. Only [checks],
// [[agents]], [[extract]] and [[search]] are tables. An error gives the line and never quotes a
// value, which may be a secret.
absl::StatusOr<std::vector<ConfigEntry>> ParseConfig(
    absl::string_view text, absl::string_view name,
    const std::vector<absl::string_view>& known_keys);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_ARGS_CONFIG_FILE_H_
