#include "export/selection.h"

#include "re2/re2.h"

namespace parallax::exports {

bool ExportSelection::Wants(const std::string& url) const {
  return url_pattern->pattern().empty() || RE2::PartialMatch(url, *url_pattern);
}

v1::ListObservationsRequest ExportSelection::Observations() const {
  v1::ListObservationsRequest request;
  request.set_crawl_id(crawl_id);
  request.set_url_pattern(url_pattern->pattern());
  return request;
}

v1::ListFindingsRequest ExportSelection::Findings() const {
  v1::ListFindingsRequest request = finding_filter;
  request.set_crawl_id(crawl_id);
  request.set_url_pattern(url_pattern->pattern());
  return request;
}

v1::ListUnevaluatedRequest ExportSelection::Unevaluated() const {
  v1::ListUnevaluatedRequest request;
  request.set_crawl_id(crawl_id);
  *request.mutable_check_ids() = finding_filter.check_ids();
  request.set_url_pattern(url_pattern->pattern());
  return request;
}

}  // namespace parallax::exports
