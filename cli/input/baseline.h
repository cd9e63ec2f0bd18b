#ifndef PARALLAX_CLI_INPUT_BASELINE_H_
#define PARALLAX_CLI_INPUT_BASELINE_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::cli {

// The ids of the findings that are known and accepted.
using Baseline = absl::flat_hash_set<std::string>;

// Reads the decoded `text` of the file `name`, as `export findings` writes it. It may be empty. An
// error gives the line.
absl::StatusOr<Baseline> ParseBaseline(absl::string_view text, absl::string_view name);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_BASELINE_H_
