#ifndef PARALLAX_WEB_HTTP_CREDENTIALS_H_
#define PARALLAX_WEB_HTTP_CREDENTIALS_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "web/url/url.h"

namespace parallax::web {

// What a user gave a crawl to sign in with. Outside a process it is always sealed.
struct Credentials {
  // Reads what `Serialize` wrote.
  static Credentials Parse(absl::string_view text);
  // One line for each header and each password; "" if there are none.
  std::string Serialize() const;

  // Keeps the "user:password@" of `url`, if it has one, for that URL's origin. INVALID_ARGUMENT if
  // the origin has another already, or too many origins have one.
  absl::Status AddPasswordOf(const Url& url);

  // The Authorization header for `url`, or "". A password that was given for http serves the same
  // host over https too, and never the reverse.
  absl::string_view AuthorizationFor(const Url& url) const;

  // "Name: value".
  std::vector<std::string> headers;
  std::map<std::string, std::string> authorization_by_origin;
};

}  // namespace parallax::web

#endif  // PARALLAX_WEB_HTTP_CREDENTIALS_H_
