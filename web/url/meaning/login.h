#ifndef PARALLAX_WEB_URL_MEANING_LOGIN_H_
#define PARALLAX_WEB_URL_MEANING_LOGIN_H_

#include "absl/strings/string_view.h"

namespace parallax::web {

// Whether the path of a `Url::href()` looks like that of a page for signing in.
bool IsLogin(absl::string_view url);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_MEANING_LOGIN_H_
