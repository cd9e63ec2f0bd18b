#ifndef PARALLAX_WEB_URL_USERINFO_H_
#define PARALLAX_WEB_URL_USERINFO_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// What stands before the "@" in the authority of a `Url::href()`: "user:password", or "".
absl::string_view UserinfoOf(absl::string_view href);

// The `Url::href()` without it.
std::string WithoutUserinfo(absl::string_view href);

// For messages: `text`, which was meant as a URL and may be none, with "***" for all that could be
// a password.
std::string HidePassword(absl::string_view text);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_USERINFO_H_
