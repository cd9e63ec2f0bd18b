#ifndef PARALLAX_CLI_INPUT_REDIRECT_MAP_FILE_H_
#define PARALLAX_CLI_INPUT_REDIRECT_MAP_FILE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/crawl.pb.h"
#include "web/url/url.h"

namespace parallax::cli {

struct RedirectMap {
  std::vector<v1::MappedRedirect> rows;
  // For the user, about rows that an earlier one overrules.
  std::vector<std::string> warnings;
};

// Reads the decoded `text` of the file `name`: a table whose first URL column has the old URLs and
// whose second has the new. Paths are resolved against `site`; without one, a new URL's against its
// old URL. INVALID_ARGUMENT names the line that cannot be read.
absl::StatusOr<RedirectMap> ParseRedirectMap(absl::string_view text, absl::string_view name,
                                             const std::optional<web::Url>& site);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_INPUT_REDIRECT_MAP_FILE_H_
