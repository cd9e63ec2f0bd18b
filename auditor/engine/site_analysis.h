#ifndef PARALLAX_AUDITOR_ENGINE_SITE_ANALYSIS_H_
#define PARALLAX_AUDITOR_ENGINE_SITE_ANALYSIS_H_

#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "auditor/engine/incremental_task.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/engine/site_crawl_info.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

// Runs the site rules of all checks on one site. It indexes every segment, keeping what grows with
// the site in the scratch folder, and then calls the rules.
//
// Each call does a bounded amount of work. An analysis may be destroyed between any two, and a new
// one then starts from the first segment.
class SiteAnalysis {
 public:
  // `JudgeSome` returns once it has this many.
  static constexpr size_t kVerdictsPerCall = 2000;

  // `info` must outlive it.
  explicit SiteAnalysis(const SiteCrawlInfo& info, SiteMemory memory = {});
  SiteAnalysis(const SiteAnalysis&) = delete;
  SiteAnalysis& operator=(const SiteAnalysis&) = delete;

  // Takes a segment of this crawl, or of the earlier one. Results do not depend on their order.
  absl::Status Read(const internal::Segment& segment);
  absl::Status ReadEarlier(const internal::Segment& segment);

  // Runs the rules for some tens of milliseconds, and returns their verdicts. It must not be done.
  absl::StatusOr<Verdicts> JudgeSome();
  bool done() const { return rules_.done(); }

 private:
  SiteAuditContext site_;
  IncrementalTask rules_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_SITE_ANALYSIS_H_
