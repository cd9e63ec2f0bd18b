#ifndef PARALLAX_CLI_INPUT_SEED_LAYOUT_H_
#define PARALLAX_CLI_INPUT_SEED_LAYOUT_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "cli/input/table_reader.h"

namespace parallax::cli {

// Where a seeds file has its URLs.
struct SeedLayout {
  char separator = TableReader::kNoSeparator;
  // Empty if every cell is a seed.
  std::optional<size_t> column = 0;
  // The row of column names; it has no cells if there is none.
  TableRow header;
  // The rows before this line are titles.
  int first_line = 1;
  // It might also be a plain list of URLs that hold the separator.
  bool is_guess = false;
};

// Works it out from the first thousand rows. INVALID_ARGUMENT, naming the columns, if several hold
// URLs and their names do not say which to take.
absl::StatusOr<SeedLayout> DetectSeedLayout(absl::string_view text);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEED_LAYOUT_H_
