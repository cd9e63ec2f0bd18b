#ifndef PARALLAX_CLI_FLAGS_OPTION_FLAGS_H_
#define PARALLAX_CLI_FLAGS_OPTION_FLAGS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "cli/args/command.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/flag.pb.h"

namespace parallax::cli {

// The flags that the fields of `v1::CrawlOptions` declare for `group`.
std::vector<Flag> OptionFlags(v1::FlagGroup group);

// What all those flags say. An error names the flag, and never quotes a header's value.
absl::StatusOr<v1::CrawlOptions> CrawlOptionsOf(const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_OPTION_FLAGS_H_
