#ifndef PARALLAX_CLI_INPUT_SEED_FILE_H_
#define PARALLAX_CLI_INPUT_SEED_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::cli {

struct SeedList {
  // Each `Url::href()` once, in the order of the file.
  std::vector<std::string> urls;
  // For the user, such as: seeds.csv:4: "htp://shop.example" is not an http(s) URL
  std::vector<std::string> warnings;
};

// Reads the decoded `text` of the file `name`: a list of URLs, or a table with a column of them.
// INVALID_ARGUMENT if the separator or that column is ambiguous.
absl::StatusOr<SeedList> ParseSeedFile(absl::string_view text, absl::string_view name);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEED_FILE_H_
