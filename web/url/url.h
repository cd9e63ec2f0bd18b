#ifndef PARALLAX_WEB_URL_URL_H_
#define PARALLAX_WEB_URL_URL_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::web {

// An http or https URL, parsed and serialised by the WHATWG URL Standard, without its fragment.
// Credentials stay in the href, and are no part of the origin.
// A value type: its views last as long as it does.
class Url {
 public:
  // A placeholder to assign to; only `href()` may be called on it.
  Url() = default;

  // Parses an absolute URL. The error says why `input` is none.
  static absl::StatusOr<Url> Parse(absl::string_view input);

  // Resolves UTF-8 `input` against this URL. Its query is encoded in `encoding`, a WHATWG name.
  // Empty if it does not parse or has another scheme.
  std::optional<Url> Resolve(absl::string_view input, absl::string_view encoding = "UTF-8") const;

  const std::string& href() const { return href_; }
  bool is_https() const { return href_[4] == 's'; }
  // Lower-case ASCII; an IPv6 address has its brackets.
  absl::string_view host() const;
  // The scheme's default where none is written.
  int port() const;
  // "https://shop.example:8443", without credentials or a default port.
  std::string origin() const;
  absl::string_view path() const;
  // Without "?"; empty if there is none.
  std::optional<absl::string_view> query() const;
  absl::string_view path_and_query() const;

  bool operator==(const Url& other) const { return href_ == other.href_; }

 private:
  explicit Url(std::string href) : href_(std::move(href)) {}

  std::string href_;
};

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_URL_H_
