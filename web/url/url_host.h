#ifndef PARALLAX_WEB_URL_URL_HOST_H_
#define PARALLAX_WEB_URL_URL_HOST_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// Appends `input` as the WHATWG URL Standard serialises a host: a lower-case ASCII domain, a dotted
// IPv4 address or a bracketed IPv6 address. False if it is none, which leaves `out` unspecified.
bool AppendHost(absl::string_view input, std::string& out);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_URL_HOST_H_
