#ifndef PARALLAX_WEB_URL_MEANING_SIGN_OUT_H_
#define PARALLAX_WEB_URL_MEANING_SIGN_OUT_H_

#include "absl/strings/string_view.h"

namespace parallax::web {

// Whether a request for `href` looks as if it ends the user's session: "/logout",
// "/users/sign_out",
// "?action=logoff". An article such as "/help/how-to-log-out" does not.
bool IsSignOut(absl::string_view href);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_MEANING_SIGN_OUT_H_
