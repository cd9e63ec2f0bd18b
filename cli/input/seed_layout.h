#ifndef PARALLAX_CLI_INPUT_SEED_LAYOUT_H_
#define PARALLAX_CLI_INPUT_SEED_LAYOUT_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "cli/input/table_reader.h"

namespace parallax::cli {

// Where a seeds file has its URLs.
struct SeedLayout {
  char separator = TableReader::kNoSeparator;
  size_t column = 0;
  // The row of column names; it has no cells if there is none.
  TableRow header;
  // The rows before this line are titles.
  int first_line = 1;
};

// Finds the separator and the URL column in the first thousand rows. INVALID_ARGUMENT, with the
// cause and a way to mend the file, if they leave either in doubt.
absl::StatusOr<SeedLayout> DetectSeedLayout(absl::string_view text);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEED_LAYOUT_H_
