#ifndef PARALLAX_COORDINATOR_PAGES_OUTAGE_H_
#define PARALLAX_COORDINATOR_PAGES_OUTAGE_H_

#include <cstdint>

#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// Counts one more page in a group, which then has `size` pages.
void CountInGroup(uint64_t size, internal::OutageEvidence::Groups& groups);

struct OutageVerdict {
  bool holds_changes = false;
  // The site's crawls in a row, up to this one, that have held changes.
  uint64_t streak = 0;
};

struct CrawlEnding {
  // The streak before this crawl.
  uint64_t streak = 0;
  bool cancelled = false;
  // It had `list`, or hit a limit.
  bool limited = false;
  bool accept_mass_changes = false;
};

// An outage is more than half of the visited pages, and at least 5, being lost, leading to one URL
// or turning to one text, in any mixture. Its changes are held, except in its third crawl in a row.
// A cancelled crawl may have seen only the start of an outage, so it needs no 5 pages to hold
// changes, and it does not count towards the three. Nor does a limited crawl need 5 to continue a
// streak.
OutageVerdict JudgeOutage(const internal::OutageEvidence& evidence, const CrawlEnding& ending);

// Whether an outage holds `pending`, given how many live pages its two groups have.
bool IsPartOfOutage(const internal::PendingChange& pending, uint64_t url_group_size,
                    uint64_t text_group_size);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_OUTAGE_H_
