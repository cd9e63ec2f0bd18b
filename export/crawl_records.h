#ifndef PARALLAX_EXPORT_CRAWL_RECORDS_H_
#define PARALLAX_EXPORT_CRAWL_RECORDS_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "parallax/internal/report.pb.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/export.pb.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"
#include "parallax/v1/summary.pb.h"

namespace parallax::exports {

// Gives every record of a crawl to a visitor, and stops at its first error.
template <typename Record>
using RecordStream = std::function<absl::Status(
    const std::string& crawl_id, const std::function<absl::Status(const Record&)>& visit)>;

// What the gate, the comparison, the report and the workbook read. The audit settings in each
// crawl's options are those that its findings came from.
struct CrawlRecords {
  v1::Crawl crawl;
  v1::Summary summary;
  // The last whole crawl of the same seeds before `crawl`, unless it was pruned.
  std::optional<v1::Crawl> earlier;
  // Each may be read more than once, and may grow in between. Those of `earlier` end with NOT_FOUND
  // if it was pruned meanwhile.
  RecordStream<v1::Finding> findings;
  RecordStream<v1::PageObservation> observations;
  RecordStream<v1::UnevaluatedCheck> unevaluated;
  // With a row for each page that only redirects led to.
  RecordStream<v1::TableRow> rows;
  RecordStream<v1::SiteResource> resources;

  // These two are of `crawl`. The links are those of each page once.
  std::function<absl::Status(v1::ListLinksRequest, const client::Receiver<v1::PageLink>&)> links;
  std::function<absl::Status(v1::ListResourceUsesRequest, const client::Receiver<v1::ResourceUse>&)>
      resource_uses;
  // The last stored crawls of the same seeds, oldest first, up to `crawl`.
  std::function<absl::StatusOr<std::vector<internal::ReportCrawl>>()> trend;
};

// As `CrawlRecords::earlier`.
absl::StatusOr<std::optional<v1::Crawl>> FindEarlierCrawl(client::Client& client,
                                                          const v1::Crawl& crawl);

// The streams call `client`, which must outlive them. Where storage has lost observations, they
// give the rest and tell `on_loss`.
absl::StatusOr<CrawlRecords> OpenCrawlRecords(client::Client& client, v1::Crawl crawl,
                                              std::function<void(const absl::Status&)> on_loss);

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_CRAWL_RECORDS_H_
