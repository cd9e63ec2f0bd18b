#ifndef PARALLAX_COORDINATOR_PROJECT_WHOLE_CRAWL_H_
#define PARALLAX_COORDINATOR_PROJECT_WHOLE_CRAWL_H_

#include <optional>
#include <string>

#include "absl/types/span.h"
#include "parallax/internal/coordinator_store.pb.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::coordinator {

// The one definition of a whole crawl: see v1.Crawl.whole.

// Why a crawl, or one site's part of it, is not whole; "" if it is. Shrinkage is not looked at, as
// only all sites together show it.
std::string WhyNotWhole(v1::CrawlState state, const v1::CrawlOptions& options,
                        const v1::CrawlCounts& counts);

// Compares a finished crawl with the last whole one among `crawls`, which are oldest first, that
// came before it with the same seeds and limits.
std::optional<v1::Shrinkage> ShrinkageOf(const internal::CrawlRecord& record,
                                         absl::Span<const internal::CrawlRecord> crawls);

// Sets the crawl's `seeds_id`, and once it has ended `whole` or `why_not_whole`, unless it has one.
// A record of release 0.1.0 has none of them, so this is applied to each record that is read.
void FillWholeness(internal::CrawlRecord& record);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROJECT_WHOLE_CRAWL_H_
