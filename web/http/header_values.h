#ifndef PARALLAX_WEB_HTTP_HEADER_VALUES_H_
#define PARALLAX_WEB_HTTP_HEADER_VALUES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace parallax::web {

// One link of a Link header (RFC 8288).
struct HeaderLink {
  // As written, without its angle brackets.
  std::string target;
  // Lower-case.
  std::vector<std::string> rel;
  std::vector<std::string> hreflang;
};

std::vector<HeaderLink> ParseLinkHeader(absl::string_view value);

// The URL, as written, of a Refresh header or meta tag. Empty if it is invalid or only reloads.
std::optional<std::string> ParseRefresh(absl::string_view value);

// How long a Retry-After header, in seconds or as a date, asks to wait. Never negative.
std::optional<absl::Duration> ParseRetryAfter(absl::string_view value, absl::Time now);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_HTTP_HEADER_VALUES_H_
