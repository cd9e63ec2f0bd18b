#ifndef PARALLAX_AUDITOR_API_STORED_BODY_H_
#define PARALLAX_AUDITOR_API_STORED_BODY_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/audit_service.pb.h"
#include "parallax/v1/page.pb.h"
#include "runtime/blobs/body_store.h"

namespace parallax::auditor {

// What reading a body needs from the other roles.
struct BodyLookups {
  // The version with this id, or else the page's current one with the hashes of its latest body.
  std::function<absl::StatusOr<v1::PageVersion>(
      const std::string& project, const std::string& page_id, const std::string& version_id)>
      find_content;
  // The main text of an HTML document.
  std::function<absl::StatusOr<std::string>(absl::string_view bytes, absl::string_view encoding,
                                            absl::string_view content_type)>
      main_text;
};

// The body that `request` asks for. NOT_FOUND if there never was one; DATA_LOSS if the stored copy
// is missing or corrupt. Text is that whose hash is the version's `text_hash`: empty unless HTML.
absl::StatusOr<std::string> ReadStoredBody(runtime::BodyStore& bodies, const BodyLookups& lookups,
                                           const std::string& project,
                                           const v1::GetBodyRequest& request);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_API_STORED_BODY_H_
