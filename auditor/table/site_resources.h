#ifndef PARALLAX_AUDITOR_TABLE_SITE_RESOURCES_H_
#define PARALLAX_AUDITOR_TABLE_SITE_RESOURCES_H_

#include <functional>
#include <string>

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
  // Call these after the last segment. The resources have no `site_id`.
  absl::Status ForEach(const std::function<absl::Status(v1::SiteResource&)>& visit);
  absl::Status ForEachUse(const google::protobuf::RepeatedPtrField<std::string>& resource_urls,
                          const std::function<absl::Status(v1::ResourceUse&)>& visit);

 private:
  v1::SiteResource Describe(UrlId url) const;

  Scratch scratch_;
  UrlInterner urls_;
  ResourceIndex index_;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TABLE_SITE_RESOURCES_H_
