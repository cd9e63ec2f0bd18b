#ifndef PARALLAX_FETCHER_REQUEST_STATIC_FOLDER_H_
#define PARALLAX_FETCHER_REQUEST_STATIC_FOLDER_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "parallax/internal/fetch.pb.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// A build folder, answering as a static host would. Nothing outside the folder is ever read.
// Immutable.
class StaticFolder {
 public:
  static absl::StatusOr<StaticFolder> Open(const std::string& folder, absl::string_view base_url);

  // True for the whole site, since an audit of a build must not mix in the live one. What is not
  // under the base URL is a 404, and the other scheme and the "www." twin redirect to its origin.
  bool Covers(const web::Url& url) const;

  // Blocks. `url` must be covered.
  internal::HttpResponse Answer(const web::Url& url, absl::string_view method,
                                size_t max_body_bytes) const;

 private:
  StaticFolder(std::filesystem::path root, std::string origin, std::string base_path)
      : root_(std::move(root)), origin_(std::move(origin)), base_path_(std::move(base_path)) {}

  // The decoded path below the base, "" or with a leading slash. Empty if there is none.
  std::optional<std::string> NameOf(const web::Url& url) const;
  // The real path of a regular file in the folder.
  std::optional<std::filesystem::path> FindFile(absl::string_view name) const;
  std::optional<internal::HttpResponse> Serve(int status_code, absl::string_view name,
                                              size_t max_body_bytes) const;
  std::optional<internal::HttpResponse> Locate(const web::Url& url, size_t max_body_bytes) const;

  std::filesystem::path root_;
  std::string origin_;
  // Decoded, and without its last slash.
  std::string base_path_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_STATIC_FOLDER_H_
