#include "runtime/blobs/body_store.h"

#include "absl/strings/str_cat.h"

namespace parallax::runtime {

std::string SiteFolder(absl::string_view project, absl::string_view site_id) {
  return absl::StrCat(project, "/", site_id, "/");
}

std::string BodyFolder(absl::string_view project, absl::string_view site_id) {
  return SiteFolder(project, site_id) + "bodies/";
}

std::string BodyKey(absl::string_view project, absl::string_view site_id, absl::string_view hash) {
  return absl::StrCat(BodyFolder(project, site_id), hash);
}

}  // namespace parallax::runtime
