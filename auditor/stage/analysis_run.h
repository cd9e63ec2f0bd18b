#ifndef PARALLAX_AUDITOR_STAGE_ANALYSIS_RUN_H_
#define PARALLAX_AUDITOR_STAGE_ANALYSIS_RUN_H_

#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "auditor/engine/check.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/engine/gone_files.h"
#include "auditor/engine/site_analysis.h"
#include "auditor/stage/keys.h"
#include "auditor/stage/segments.h"
#include "parallax/internal/auditor_store.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/store/store.h"

namespace parallax::auditor {

// Feeds a site's stored segments to its `SiteAnalysis` and runs that, a piece at a time. It lives
// in memory and in a scratch folder, across steps, and can always be made again.
class AnalysisRun {
 public:
  // Makes `scratch_folder`, and removes it at the end. `table` must outlive the run.
  static absl::StatusOr<std::unique_ptr<AnalysisRun>> Start(
      const CheckTable& table, const SiteCrawl& id, const internal::AuditState& state,
      std::string scratch_folder, runtime::StoreReader& store, runtime::BodyStore& bodies);
  ~AnalysisRun();

  // Reads one segment, or runs the site rules for a while and returns their verdicts.
  // ABORTED if the earlier crawl has been forgotten meanwhile, and the run must start again.
  absl::StatusOr<Verdicts> Continue(runtime::StoreReader& store, runtime::BodyStore& bodies);
  bool done() const { return analysis_->done(); }
  // The size of the segment that the last `Continue` read; none if it judged.
  std::optional<size_t> bytes_read() const { return bytes_read_; }

 private:
  // The segments of one crawl that are still to be read.
  struct Reading {
    SiteCrawl id;
    uint64_t next = 0;
    uint64_t end = 0;
    // The segment `next`, which another thread reads while the one before it is indexed.
    std::future<absl::StatusOr<std::unique_ptr<StoredSegment>>> ahead;
  };

  AnalysisRun(const CheckTable& table, const internal::AuditConfig& config,
              SiteWideNoindex site_wide_noindex);

  // False if the store lacks the segment's entry.
  static bool StartReading(Reading& reading, runtime::StoreReader& store,
                           runtime::BodyStore& bodies);
  absl::StatusOr<Verdicts> ReadNext(bool earlier, runtime::StoreReader& store,
                                    runtime::BodyStore& bodies);

  ConfiguredChecks checks_;
  SiteCrawlInfo info_;
  std::unique_ptr<SiteAnalysis> analysis_;
  GoneFiles gone_files_;
  Reading current_;
  Reading earlier_;
  std::optional<size_t> bytes_read_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_ANALYSIS_RUN_H_
