#ifndef PARALLAX_COORDINATOR_PROJECT_CRAWL_OPTIONS_H_
#define PARALLAX_COORDINATOR_PROJECT_CRAWL_OPTIONS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::coordinator {

// `options` with every default filled in and its origins normalised, or INVALID_ARGUMENT.
absl::StatusOr<v1::CrawlOptions> CompleteOptions(v1::CrawlOptions options);

// The names of the flags that differ although a resumed crawl must keep them. An unset option
// counts as its default, since a stored crawl may be older than the option.
std::vector<std::string> FixedOptionsThatDiffer(v1::CrawlOptions before, v1::CrawlOptions after);

// `options` as they travel with each request: without secrets, and without the lists that only
// the coordinator and the auditor read.
v1::CrawlOptions OptionsForWorkers(v1::CrawlOptions options);

// The User-Agent header for `CrawlOptions.user_agent`.
std::string UserAgentHeader(const std::string& option);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROJECT_CRAWL_OPTIONS_H_
