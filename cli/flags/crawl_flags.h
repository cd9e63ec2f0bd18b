#ifndef PARALLAX_CLI_FLAGS_CRAWL_FLAGS_H_
#define PARALLAX_CLI_FLAGS_CRAWL_FLAGS_H_

#include <vector>

#include "cli/args/command.h"

namespace parallax::cli {

// The flags of `crawl`, which `PlanCrawl` reads.
std::vector<FlagGroup> CrawlFlags();

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_FLAGS_CRAWL_FLAGS_H_
