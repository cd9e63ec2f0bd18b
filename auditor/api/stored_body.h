#ifndef PARALLAX_AUDITOR_API_STORED_BODY_H_
#define PARALLAX_AUDITOR_API_STORED_BODY_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "parallax/internal/content.pb.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/page.pb.h"
#include "runtime/blobs/body_store.h"

namespace parallax::auditor {

// What reading a body needs from the other roles.
struct BodyLookups {
  // The version with this id, or else the page's current one with the hashes of its latest body.
  std::function<absl::StatusOr<v1::PageVersion>(
      const std::string& project, const std::string& page_id, const std::string& version_id)>
      find_bodies;
  std::function<absl::StatusOr<internal::Content>(const std::string& project,
                                                  const v1::PageVersion& version)>
      find_content;
};

// The body that `request` asks for. NOT_FOUND if there never was one; DATA_LOSS if the stored copy
// is missing or corrupt. Text and Markdown are those of the version, also for a page.
absl::StatusOr<std::string> ReadStoredBody(runtime::BodyStore& bodies, const BodyLookups& lookups,
                                           const std::string& project,
                                           const v1::GetBodyRequest& request);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_API_STORED_BODY_H_
