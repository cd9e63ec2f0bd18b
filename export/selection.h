#ifndef PARALLAX_EXPORT_SELECTION_H_
#define PARALLAX_EXPORT_SELECTION_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/strings/string_view.h"
#include "client/client.h"
#include "export/pages/extraction_columns.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/crawl.pb.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace parallax::exports {

// Which records an export is to hold.
struct ExportSelection {
  bool Wants(const std::string& url) const;
  v1::ListObservationsRequest Observations() const;
  v1::ListFindingsRequest Findings() const;
  v1::ListUnevaluatedRequest Unevaluated() const;
  v1::ListResourcesRequest Resources() const;
  v1::ListTableRowsRequest TableRows() const;
  v1::ListLinksRequest Links() const;

  v1::Crawl crawl;
  // Those of `crawl`.
  std::shared_ptr<ExtractionColumns> extractions;
  // For a comparison: the other crawl, and the client of its project.
  v1::Crawl against;
  client::Client* against_client = nullptr;
  std::shared_ptr<const re2::RE2> url_pattern;
  // Holds the checks and the severities.
  v1::ListFindingsRequest finding_filter;
  bool include_tombstones = false;
  bool with_text = false;
  bool with_markdown = false;
  // Told about what was selected and could not be read, where the export goes on without it.
  std::function<void(absl::string_view problem)> warn = [](absl::string_view) {};
};

}  // namespace parallax::exports

#endif  // PARALLAX_EXPORT_SELECTION_H_
