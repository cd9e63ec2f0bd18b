#include "auditor/api/stored_site.h"

#include <utility>

#include "auditor/stage/noindex_counts.h"
#include "auditor/stage/segments.h"
#include "auditor/table/site_links.h"
#include "auditor/table/site_resources.h"
#include "auditor/table/site_table.h"
#include "base/status_macros.h"

namespace parallax::auditor {

StoredSite::StoredSite(SiteCrawl id, runtime::StoreReader& store, runtime::BodyStore& bodies,
                       std::function<absl::Status()> still_wanted)
    : id_(std::move(id)), store_(store), bodies_(bodies), still_wanted_(std::move(still_wanted)) {}

absl::Status StoredSite::ForEachSegment(const Visitor<const internal::Segment>& visit) {
  if (!segments_) {
    segments_.emplace();
    store_.ForEach(id_.Key(AuditTable::kSegments), [&](const runtime::Entry& entry) {
      return store_.Parse(entry,
                          segments_->emplace_back(entry.key, internal::SegmentEntry()).second);
    });
  }
  RETURN_IF_ERROR(store_.status());
  for (const auto& [key, entry] : *segments_) {
    RETURN_IF_ERROR(still_wanted_());
    StoredSegment segment;
    const absl::Status read = segment.Read(key, entry, store_, bodies_);
    if (!runtime::IsBlobLost(read)) RETURN_IF_ERROR(read);
    has_lost_segments_ |= !read.ok();
    RETURN_IF_ERROR(visit(*segment));
  }
  return absl::OkStatus();
}

template <typename Reader>
absl::Status StoredSite::ReadInto(Reader& reader) {
  return ForEachSegment([&](const internal::Segment& segment) {
    reader.Read(segment);
    return absl::OkStatus();
  });
}

absl::Status StoredSite::ForEachObservation(const Visitor<const v1::PageObservation>& visit) {
  return ForEachSegment([&](const internal::Segment& segment) -> absl::Status {
    for (const v1::PageObservation& seen : segment.observations()) RETURN_IF_ERROR(visit(seen));
    return absl::OkStatus();
  });
}

absl::Status StoredSite::ForEachResource(const Visitor<v1::SiteResource>& visit) {
  SiteResources resources;
  RETURN_IF_ERROR(ReadInto(resources));
  return resources.ForEach([&](v1::SiteResource& resource) {
    resource.set_site_id(id_.site);
    return visit(resource);
  });
}

absl::Status StoredSite::ForEachResourceUse(const v1::ListResourceUsesRequest& request,
                                            const Visitor<v1::ResourceUse>& visit) {
  SiteResources resources;
  RETURN_IF_ERROR(ReadInto(resources));
  return resources.ForEachUse(request.resource_urls(), visit);
}

absl::Status StoredSite::ForEachTableRow(bool include_redirect_targets,
                                         const Visitor<v1::TableRow>& visit) {
  internal::AuditState state;
  internal::AuditConfig config;
  store_.Read(id_.Key(AuditTable::kState), state);
  store_.Read(id_.Key(AuditTable::kConfig), config);
  v1::CrawlOptions options = config.started().options();
  *options.mutable_audit() = config.settings();
  SiteTable table(std::move(options), SiteWideNoindexOf(state.noindex_counts()));
  RETURN_IF_ERROR(ReadInto(table));
  store_.ForEach(id_.Key(AuditTable::kFindings), [&](const runtime::Entry& entry) {
    internal::StoredFinding stored;
    if (!store_.Parse(entry, stored)) return false;
    table.Count(stored.finding());
    return true;
  });
  RETURN_IF_ERROR(store_.status());
  return ForEachObservation([&](const v1::PageObservation& seen) -> absl::Status {
    for (v1::TableRow& row : table.RowsOf(seen, include_redirect_targets)) {
      RETURN_IF_ERROR(table.status());
      RETURN_IF_ERROR(visit(row));
    }
    return absl::OkStatus();
  });
}

absl::Status StoredSite::ForEachLink(const v1::ListLinksRequest& request,
                                     const Visitor<v1::PageLink>& visit) {
  SiteLinks links(request);
  RETURN_IF_ERROR(ReadInto(links));
  return ForEachObservation(
      [&](const v1::PageObservation& seen) { return links.ForEachLinkOf(seen, visit); });
}

}  // namespace parallax::auditor
