#ifndef PARALLAX_CLI_FLAGS_EXPORT_FLAGS_H_
#define PARALLAX_CLI_FLAGS_EXPORT_FLAGS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "cli/args/command.h"
#include "client/client.h"
#include "export/selection.h"

namespace parallax::cli {

// The flags of `export`.
FlagGroup ExportOutputFlags();
FlagGroup ExportFilterFlags();
FlagGroup DiffFlags();

// Refuses a flag on the command line that is not among those that `apply` to the kind. One config
// file serves every kind, so its flags are never wrong.
absl::Status CheckExportFlags(const Arguments& arguments,
                              const std::vector<absl::string_view>& apply);

// Checks the filters. The crawls are left for the caller to fill in.
absl::StatusOr<exports::ExportSelection> SelectionOf(const Arguments& arguments);

// The crawl that `export diff` compares `crawl` with. `client` is that of its project.
absl::StatusOr<v1::Crawl> CrawlToCompareWith(client::Client& client, const v1::Crawl& crawl,
                                             const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_EXPORT_FLAGS_H_
