#ifndef PARALLAX_CLI_FLAGS_EXTRACTOR_FLAGS_H_
#define PARALLAX_CLI_FLAGS_EXTRACTOR_FLAGS_H_

#include "cli/args/command.h"
#include "extractor/extractor.h"

namespace parallax::cli {

// `group` with the flags that set an extractor up, which `crawl` and `serve` share.
FlagGroup WithExtractorFlags(FlagGroup group);

extractor::ExtractorOptions ExtractorOptionsOf(const Arguments& arguments);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_EXTRACTOR_FLAGS_H_
