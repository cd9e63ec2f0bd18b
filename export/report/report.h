#ifndef PARALLAX_EXPORT_REPORT_REPORT_H_
#define PARALLAX_EXPORT_REPORT_REPORT_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "parallax/internal/report.pb.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"
#include "parallax/v1/summary.pb.h"

namespace parallax::exports {

// Gives every record of a crawl to a visitor, and stops at its first error.
template <typename Record>
using RecordStream = std::function<absl::Status(
    const std::string& crawl_id, const std::function<absl::Status(const Record&)>& visit)>;

// The audit settings in each crawl's options must be those that its findings came from.
struct ReportSource {
  v1::Crawl crawl;
  v1::Summary summary;
  // The crawl to compare with.
  std::optional<v1::Crawl> earlier;
  // Each is read more than once, and may grow in between.
  RecordStream<v1::Finding> findings;
  RecordStream<v1::PageObservation> observations;
  RecordStream<v1::UnevaluatedCheck> unevaluated;
};

// How many to list.
struct ReportLimits {
  // Shared among the issues, so that small ones are listed whole.
  size_t findings = 3000;
  // Besides those that a listed finding names.
  size_t pages = 2000;
  // Shared evenly among the listed pages.
  size_t links = 15000;
};

// Counts all of a crawl and samples it, in flat memory.
absl::StatusOr<internal::Report> BuildReport(const ReportSource& source,
                                             const ReportLimits& limits = {});

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_REPORT_REPORT_H_
