#ifndef PARALLAX_WEB_ENCODING_CHARSET_H_
#define PARALLAX_WEB_ENCODING_CHARSET_H_

#include <string>

#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::web {

// The WHATWG name of an HTML body's encoding, from the first of these that gives one: a byte-order
// mark, the Content-Type header, a <meta> however late, being valid non-ASCII UTF-8, detection,
// windows-1252. The name has static storage.
absl::string_view SniffEncoding(absl::string_view body, absl::string_view content_type);

// The same, with what gave it.
struct SniffedEncoding {
  absl::string_view name;
  v1::CharsetSource source;
};
SniffedEncoding SniffEncodingAndSource(absl::string_view body, absl::string_view content_type);

// Valid UTF-8 without a byte-order mark. `encoding` is a WHATWG name; a mark overrides it.
std::string DecodeToUtf8(absl::string_view bytes, absl::string_view encoding);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ENCODING_CHARSET_H_
