#ifndef PARALLAX_CLI_FLAGS_TARGET_FLAGS_H_
#define PARALLAX_CLI_FLAGS_TARGET_FLAGS_H_

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "client/target.h"

namespace parallax::cli {

// The flags that every client command has.
FlagGroup TargetFlags();

// --crawl, for the commands that work on one crawl.
Flag CrawlIdFlag();

// Of --data-dir and --server, the one from the stronger source counts.
absl::StatusOr<client::Target> TargetOf(const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_TARGET_FLAGS_H_
