#ifndef PARALLAX_AUDITOR_STAGE_FINDING_STORE_H_
#define PARALLAX_AUDITOR_STAGE_FINDING_STORE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "auditor/engine/reporter.h"
#include "auditor/stage/keys.h"
#include "parallax/internal/auditor_store.pb.h"
#include "runtime/stage/stage.h"

namespace parallax::auditor {

// The findings of one site's crawl, as one step changes them. A finding is counted once in each
// round and published only when it is new to the store.
class FindingStore {
 public:
  // `step` must outlive it.
  FindingStore(SiteCrawl id, uint32_t round, runtime::Step& step);

  // Starts the counts afresh. Earlier findings stay until they are found again or swept.
  void BeginRound(uint32_t round);

  // True for the first call in a round with this final URL.
  bool ClaimPage(const std::string& url);
  void Enter(Verdicts verdicts);

  // Crosses the pairs that a sitemap lists off the held findings.
  void Excuse(const internal::SitemapChunk& chunk);
  // These two go through some keys after `last_key`, which they move on, and say how many. At the
  // end they clear it. The first stores the held findings that were not excused; the second deletes
  // the findings of earlier rounds.
  size_t ReleaseSome(std::string& last_key);
  size_t SweepSome(std::string& last_key);

  // Writes the counts, if they changed.
  void Save();

 private:
  internal::Tally& tally();
  void Store(v1::Finding finding);
  std::vector<runtime::Entry> NextBatch(AuditTable table, std::string& last_key);

  SiteCrawl id_;
  uint32_t round_;
  runtime::Step& step_;
  // Loaded for the first change.
  std::optional<internal::Tally> tally_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_FINDING_STORE_H_
