#include "export/selection.h"

#include "re2/re2.h"

namespace parallax::exports {
namespace {

template <typename Request>
Request Narrowed(const ExportSelection& selection, Request request = {}) {
  request.set_crawl_id(selection.crawl.crawl_id());
  request.set_url_pattern(selection.url_pattern->pattern());
  return request;
}

}  // namespace

bool ExportSelection::Wants(const std::string& url) const {
  return url_pattern->pattern().empty() || RE2::PartialMatch(url, *url_pattern);
}

v1::ListObservationsRequest ExportSelection::Observations() const {
  return Narrowed<v1::ListObservationsRequest>(*this);
}

v1::ListResourcesRequest ExportSelection::Resources() const {
  return Narrowed<v1::ListResourcesRequest>(*this);
}

v1::ListTableRowsRequest ExportSelection::TableRows() const {
  return Narrowed<v1::ListTableRowsRequest>(*this);
}

v1::ListLinksRequest ExportSelection::Links() const {
  return Narrowed<v1::ListLinksRequest>(*this);
}

v1::ListFindingsRequest ExportSelection::Findings() const {
  return Narrowed(*this, finding_filter);
}

v1::ListUnevaluatedRequest ExportSelection::Unevaluated() const {
  auto request = Narrowed<v1::ListUnevaluatedRequest>(*this);
  *request.mutable_check_ids() = finding_filter.check_ids();
  return request;
}

}  // namespace parallax::exports
