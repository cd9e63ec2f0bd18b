#ifndef PARALLAX_AUDITOR_ENGINE_SITE_ANALYSIS_H_
#define PARALLAX_AUDITOR_ENGINE_SITE_ANALYSIS_H_

#include <string>

#include "absl/status/statusor.h"
#include "auditor/engine/configured_checks.h"
#include "auditor/engine/reporter.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

// What is known of a site's crawl besides its segments.
struct SiteFacts {
  const ConfiguredChecks& rules;
  internal::SiteStarted started;
  // The crawl ran to its end, hit no limit and lost nothing, so a check may claim an absence.
  // A segment that turns out to be lost clears it.
  bool is_whole = false;
  // There is an earlier, finished crawl of the site with the same user agent and render mode.
  bool has_earlier_crawl = false;
  // An empty folder, shared by the site's analyses and removed after them.
  std::string scratch_folder;
};

// The part of an audit that needs a whole site, such as its link graph. It reads every segment,
// keeps what grows with the site in the scratch folder, and then judges.
//
// Each call must do a bounded amount of work. An analysis may be destroyed between any two, and a
// new one then starts from the first segment: what it reports again is counted once. An error
// fails the step.
class SiteAnalysis {
 public:
  virtual ~SiteAnalysis() = default;

  // Segments come in the order of arrival, which results must not depend on.
  virtual absl::Status Read(const internal::Segment& segment) = 0;

  // One that compares crawls is then given the earlier crawl's segments.
  virtual bool compares_crawls() const { return false; }
  virtual absl::Status ReadEarlier(const internal::Segment&) { return absl::OkStatus(); }

  // Judges some more of the site. True when all is judged.
  virtual absl::StatusOr<bool> Judge(Verdicts& verdicts) = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_SITE_ANALYSIS_H_
