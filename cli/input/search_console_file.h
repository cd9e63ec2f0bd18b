#ifndef PARALLAX_CLI_INPUT_SEARCH_CONSOLE_FILE_H_
#define PARALLAX_CLI_INPUT_SEARCH_CONSOLE_FILE_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/crawl.pb.h"
#include "web/url/url.h"

namespace parallax::cli {

// Reads the decoded `text` of the file `name`: the Pages table of a performance export, in any
// language. Paths are resolved against `site`. INVALID_ARGUMENT names the line that cannot be read.
absl::StatusOr<std::vector<v1::SearchTraffic>> ParseSearchConsoleTable(
    absl::string_view text, absl::string_view name, const std::optional<web::Url>& site);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_SEARCH_CONSOLE_FILE_H_
