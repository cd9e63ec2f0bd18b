#ifndef PARALLAX_COORDINATOR_AFTER_LOSS_H_
#define PARALLAX_COORDINATOR_AFTER_LOSS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/stage/stage.h"

// Makes the store of a single shard usable again after any of its keys may have been lost.
namespace parallax::coordinator {

// The prefixes of the keys of crawls in progress. They cannot be trusted, and must be deleted.
std::vector<std::string> KeysOfCrawlsInProgress();

struct MendedRecords {
  uint64_t crawls = 0;
  uint64_t pages = 0;
  // The ids of the crawls that were unfinished, and have now failed.
  std::vector<std::string> failed_crawls;
  // Current versions that were lost, and were made again from their Pages.
  uint64_t rebuilt_versions = 0;
};

// Makes the other records agree with each other.
MendedRecords MendRecords(runtime::Step& step);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_AFTER_LOSS_H_
