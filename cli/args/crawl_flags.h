#ifndef PARALLAX_CLI_ARGS_CRAWL_FLAGS_H_
#define PARALLAX_CLI_ARGS_CRAWL_FLAGS_H_

#include <vector>

#include "cli/args/command.h"

namespace parallax {

// The flags of `crawl`, which `PlanCrawl` reads.
std::vector<FlagGroup> CrawlFlags();

}  // namespace parallax

#endif  // PARALLAX_CLI_ARGS_CRAWL_FLAGS_H_
