#ifndef PARALLAX_FETCHER_NETWORK_PROXIES_H_
#define PARALLAX_FETCHER_NETWORK_PROXIES_H_

#include <string>

#include "absl/strings/string_view.h"
#include "web/url/url.h"

namespace parallax::fetcher {

// The usual proxy variables. They are read here and not by libcurl, because the address guard has
// to know whether a connection goes to the target or to a proxy.
struct Proxies {
  // From http_proxy, https_proxy, all_proxy and no_proxy, in lower or else upper case.
  static Proxies FromEnvironment();

  // The proxy's URL; empty for a direct connection.
  absl::string_view For(const web::Url& url) const;

  std::string http;
  std::string https;
  // "*", or domains, addresses and CIDR ranges, each perhaps with a port.
  std::string exceptions;
};

}  // namespace parallax::fetcher

#endif  // PARALLAX_FETCHER_NETWORK_PROXIES_H_
