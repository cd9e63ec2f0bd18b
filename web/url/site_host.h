#ifndef PARALLAX_WEB_URL_SITE_HOST_H_
#define PARALLAX_WEB_URL_SITE_HOST_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// These functions take a `Url::href()` and only cut it up, so they are cheap enough for every link.

// The host, with the port unless it is the scheme's default: "www.shop.example", "localhost:8080".
absl::string_view HostAndPort(absl::string_view href);

// The same less a leading "www.": what http, https and the twin of one site have in common.
absl::string_view SiteHost(absl::string_view href);

// From the path's first slash to the end.
absl::string_view PathAndQuery(absl::string_view href);

// As `Url::origin()`.
std::string OriginOf(absl::string_view href);

// The registrable domain by the Public Suffix List: "shop.co.uk". For an IP address or a name that
// has none, `SiteHost(href)`.
std::string RegistrableDomain(absl::string_view href);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_SITE_HOST_H_
