#ifndef PARALLAX_AUDITOR_ENGINE_GONE_FILES_H_
#define PARALLAX_AUDITOR_ENGINE_GONE_FILES_H_

#include <cstdint>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/engine/reporter.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

// Reasons for "not evaluated". The first makes an earlier finding one that no longer applies.
inline constexpr absl::string_view kFileIsGone = "the file is gone";
inline constexpr absl::string_view kSitemapNotFetched = "the sitemap was not fetched";

// Where nothing declared a sitemap, an error or a catch-all page only means that there is none.
bool IsWrongGuess(const internal::SitemapOutcome& outcome);

// Finds the sitemaps and llms.txt files that had a fault in the earlier crawl, and that this crawl
// did not meet. No rule runs on them, which must not be taken for a pass.
class GoneFiles {
 public:
  // Call it for all segments of this crawl first.
  void Read(const internal::Segment& segment);

  // A "not evaluated" for each such fault in a segment of the earlier crawl. `saw_all_urls` is said
  // of this crawl.
  Verdicts JudgeEarlier(const internal::Segment& segment, const ConfiguredChecks& checks,
                        bool saw_all_urls) const;

 private:
  // Hashes of URLs.
  absl::flat_hash_set<uint64_t> sitemaps_;
  absl::flat_hash_set<uint64_t> origins_without_llms_txt_;
  // What could not be read may name other sitemaps.
  bool may_have_missed_sitemaps_ = false;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_GONE_FILES_H_
