#ifndef PARALLAX_EXPORT_PAGES_TABLE_DIFF_H_
#define PARALLAX_EXPORT_PAGES_TABLE_DIFF_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "export/pages/page_table.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/export.pb.h"

namespace parallax::exports {

struct CrawlTable {
  const v1::Crawl& crawl;
  const PageTable& rows;
};

// What a comparison left out, because one of the crawls did not see it.
struct DiffGaps {
  // Pages that one crawl has, and that the other was kept from looking for.
  uint64_t unreached_pages = 0;
  // Pages that one crawl could not read, or did not render as the other did.
  uint64_t unread_pages = 0;
};

// Gives each value that differs, in the order of the URLs and in flat memory. Where the crawls are
// of different origins, URLs on those are matched and compared by path and query.
absl::StatusOr<DiffGaps> CompareTables(const CrawlTable& before, const CrawlTable& after,
                                       const client::Receiver<v1::PageDifference>& visit);

// Whether the crawl ran to its end, read its seeds and hit no limit.
bool FollowedEveryLink(const v1::Crawl& crawl);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_PAGES_TABLE_DIFF_H_
