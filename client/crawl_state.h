#ifndef PARALLAX_CLIENT_CRAWL_STATE_H_
#define PARALLAX_CLIENT_CRAWL_STATE_H_

#include <optional>
#include <string>

#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/summary.pb.h"

namespace parallax::client {

// The reason of a crawl whose process was stopped.
inline constexpr char kInterruptedReason[] = "interrupted";

bool IsOver(v1::CrawlState state);

// "running".
std::string StateWord(v1::CrawlState state);

// "paused (interrupted)".
std::string StateAndReason(const v1::Crawl& crawl);

// `crawl` as it stands while no process runs it: paused, unless it has ended.
v1::Crawl WithNoProcess(v1::Crawl crawl);

// Why a running crawl cannot go on until a person acts, if so: its storage is failing, or each
// unfinished site has a paused host.
std::optional<std::string> BlockingCause(const v1::Crawl& crawl);

// A sentence on how much a crawl that did not run to its end covers. It goes by the summary, as
// the crawl's counts include observations that are not stored yet.
std::optional<std::string> PartialCoverage(const v1::Crawl& crawl, const v1::Summary& summary);

}  // namespace parallax::client

#endif  // PARALLAX_CLIENT_CRAWL_STATE_H_
