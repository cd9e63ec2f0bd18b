#ifndef PARALLAX_WEB_ENCODING_TRANSCODE_H_
#define PARALLAX_WEB_ENCODING_TRANSCODE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// Decodes by the WHATWG Encoding Standard; what does not decode becomes U+FFFD. A byte-order mark
// gets no special treatment. An unknown `encoding` is taken for UTF-8.
std::string Decode(absl::string_view bytes, absl::string_view encoding);

// The bytes that a page in `encoding` sends for UTF-8 `text` in a query. A character that the
// encoding lacks becomes a percent-encoded numeric character reference.
std::string EncodeForQuery(absl::string_view text, absl::string_view encoding);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ENCODING_TRANSCODE_H_
