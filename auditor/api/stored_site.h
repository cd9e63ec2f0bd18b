#ifndef PARALLAX_AUDITOR_API_STORED_SITE_H_
#define PARALLAX_AUDITOR_API_STORED_SITE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "auditor/stage/keys.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/export.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/store/store.h"

namespace parallax::auditor {

// The lists that are worked out from all the segments of one site's crawl. Each is made in flat
// memory, and holds what had been stored when it was begun.
class StoredSite {
 public:
  template <typename Message>
  using Visitor = std::function<absl::Status(Message&)>;

  // `store` and `bodies` must outlive it. `still_wanted` is asked before each segment.
  StoredSite(SiteCrawl id, runtime::StoreReader& store, runtime::BodyStore& bodies,
             std::function<absl::Status()> still_wanted);

  absl::Status ForEachResource(const Visitor<v1::SiteResource>& visit);
  absl::Status ForEachResourceUse(const v1::ListResourceUsesRequest& request,
                                  const Visitor<v1::ResourceUse>& visit);
  absl::Status ForEachTableRow(bool include_redirect_targets, const Visitor<v1::TableRow>& visit);
  absl::Status ForEachLink(const v1::ListLinksRequest& request, const Visitor<v1::PageLink>& visit);

  // Some segment was missing or damaged, and was passed over.
  bool has_lost_segments() const { return has_lost_segments_; }

 private:
  // Every call gives the segments that the first one gave.
  absl::Status ForEachSegment(const Visitor<const internal::Segment>& visit);
  template <typename Reader>
  absl::Status ReadInto(Reader& reader);
  absl::Status ForEachObservation(const Visitor<const v1::PageObservation>& visit);

  const SiteCrawl id_;
  runtime::StoreReader& store_;
  runtime::BodyStore& bodies_;
  const std::function<absl::Status()> still_wanted_;
  std::optional<std::vector<std::pair<std::string, internal::SegmentEntry>>> segments_;
  bool has_lost_segments_ = false;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_API_STORED_SITE_H_
