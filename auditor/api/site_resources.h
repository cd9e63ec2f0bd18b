#ifndef PARALLAX_AUDITOR_API_SITE_RESOURCES_H_
#define PARALLAX_AUDITOR_API_SITE_RESOURCES_H_

#include <functional>

#include "absl/status/status.h"
#include "auditor/index/resource_index.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/url_interner.h"
#include "parallax/internal/auditor_store.pb.h"
#include "parallax/v1/audit_service.pb.h"

namespace parallax::auditor {

// Lists the resources of one site's crawl from its segments, in flat memory.
class SiteResources {
 public:
  SiteResources();

  void Read(const internal::Segment& segment);
  // Call it once, after the last segment. The records have no `site_id`.
  absl::Status ForEach(const std::function<absl::Status(v1::SiteResource&)>& visit);

 private:
  v1::SiteResource Describe(UrlId url) const;

  Scratch scratch_;
  UrlInterner urls_;
  ResourceIndex index_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_API_SITE_RESOURCES_H_
