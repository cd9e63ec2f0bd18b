#ifndef PARALLAX_WEB_URL_COMPARISON_KEY_H_
#define PARALLAX_WEB_URL_COMPARISON_KEY_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// What all spellings of one URL have in common: `href` without a session id or a nonce, with its
// escapes in upper case and its unreserved characters unescaped (RFC 3986, section 6.2.2). Only for
// comparing: what is requested and reported is a spelling that was met. Any text is accepted.
std::string ComparisonKey(absl::string_view href);

// `href` less the session ids in its path and query: ";jsessionid=", "PHPSESSID" and their kind.
std::string WithoutSessionId(absl::string_view href);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_COMPARISON_KEY_H_
