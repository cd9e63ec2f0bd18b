#ifndef PARALLAX_WEB_URL_LINK_TOKENS_H_
#define PARALLAX_WEB_URL_LINK_TOKENS_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// `href` without the nonces, CSRF tokens and session ids in its query and its ";" parameters, so
// that two responses of an unchanged page have the same links. It is for comparing, not requesting.
std::string WithoutTokens(absl::string_view href);

// `href` without only those query parameters that are surely a nonce or a CSRF token, so that it
// still names one page. A server may insist on them, so this is not for requesting either.
std::string WithoutNonces(std::string href);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_LINK_TOKENS_H_
