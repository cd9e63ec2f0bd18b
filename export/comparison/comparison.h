#ifndef PARALLAX_EXPORT_COMPARISON_COMPARISON_H_
#define PARALLAX_EXPORT_COMPARISON_COMPARISON_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "export/crawl_records.h"
#include "export/disk_set.h"
#include "parallax/internal/report.pb.h"

namespace parallax::exports {

// Sets a crawl's findings against those of the last whole crawl, in flat memory. It reads nothing
// of a first crawl, and pages only if some finding has gone. `records` must outlive it.
class FindingComparison {
 public:
  // It lists up to `sample_size` fixed findings, and as many that no longer apply.
  explicit FindingComparison(const CrawlRecords& records, size_t sample_size = 0)
      : records_(records), sample_size_(sample_size) {}

  // Call it once. None without an earlier crawl, or if that was pruned meanwhile.
  absl::StatusOr<std::optional<internal::ReportComparison>> Compare();

  // After `Compare`: whether there is an earlier crawl, and it lacks this finding.
  bool IsNew(const v1::Finding& finding);

 private:
  const CrawlRecords& records_;
  const size_t sample_size_;
  // Made only where there is something to compare.
  std::optional<DiskSet> scratch_;
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_COMPARISON_COMPARISON_H_
