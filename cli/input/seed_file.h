#ifndef PARALLAX_CLI_INPUT_SEED_FILE_H_
#define PARALLAX_CLI_INPUT_SEED_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "web/url/url.h"

namespace parallax::cli {

struct SeedList {
  // Each a `Url::href()`, in the order of the file. A list or a table gives none twice.
  std::vector<std::string> urls;
  // For the user, such as: seeds.csv:4: "htp://shop.example" is not an http(s) URL
  std::vector<std::string> warnings;
};

// Reads the decoded `text` of the file `name`: a list of URLs, or a table with a column of them.
// Paths are resolved against `site`. INVALID_ARGUMENT if the separator or that column is ambiguous,
// or if the file is one of paths and there is no `site`.
absl::StatusOr<SeedList> ParseSeedFile(absl::string_view text, absl::string_view name,
                                       const std::optional<web::Url>& site = std::nullopt);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEED_FILE_H_
