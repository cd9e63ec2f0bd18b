#ifndef PARALLAX_FETCHER_REQUEST_STATIC_FOLDER_H_
#define PARALLAX_FETCHER_REQUEST_STATIC_FOLDER_H_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "fetcher/request/redirect_rules.h"
#include "parallax/internal/fetch.pb.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// A build folder, answering as a static host would. Nothing outside the folder is ever read, and no
// dot-file but those of `.well-known`. Immutable.
class StaticFolder {
 public:
  // "guide/index.html" is served at "/guide/", or with `omits_slash` at "/guide". The other
  // spelling redirects to it.
  static absl::StatusOr<StaticFolder> Open(const std::string& folder, absl::string_view base_url,
                                           bool omits_slash = false);

  // True for the whole site, since an audit of a build must not mix in the live one. What is not
  // under the base URL is a 404, and the other scheme and the "www." twin redirect to its origin.
  bool Covers(const web::Url& url) const;

  // Blocks. `url` must be covered.
  internal::HttpResponse Answer(const web::Url& url, absl::string_view method,
                                size_t max_body_bytes) const;

  // The HTML files that it serves, sorted, by names such as "/guide/index.html". Blocks.
  std::vector<std::string> ListPages() const;

  // Up to `max_bytes` of the file with such a name; nothing if it serves none. Blocks.
  std::optional<std::string> ReadFile(absl::string_view name, size_t max_bytes) const;

  // Whether the `_redirects` file has a rule for `url`.
  bool HasRuleFor(const web::Url& url) const { return FindRule(url).has_value(); }

 private:
  StaticFolder(std::filesystem::path root, std::string origin, std::string base_path)
      : root_(std::move(root)), origin_(std::move(origin)), base_path_(std::move(base_path)) {}

  std::optional<RedirectRules::Match> FindRule(const web::Url& url) const;
  std::optional<internal::HttpResponse> Obey(const RedirectRules::Match& rule, const web::Url& url,
                                             size_t max_body_bytes) const;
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
  bool omits_slash_ = false;
  std::shared_ptr<const RedirectRules> rules_;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_REQUEST_STATIC_FOLDER_H_
