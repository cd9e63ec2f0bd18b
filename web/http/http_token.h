#ifndef PARALLAX_WEB_HTTP_HTTP_TOKEN_H_
#define PARALLAX_WEB_HTTP_HTTP_TOKEN_H_

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace parallax::web {

// Whether `text` may be a method, a header's name or half of a media type (RFC 9110,
// section 5.6.2).
inline bool IsHttpToken(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  });
}

}  // namespace parallax::web

#endif  // PARALLAX_WEB_HTTP_HTTP_TOKEN_H_
