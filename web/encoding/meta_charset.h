#ifndef PARALLAX_WEB_ENCODING_META_CHARSET_H_
#define PARALLAX_WEB_ENCODING_META_CHARSET_H_

#include "web/encoding/encoding_label.h"

#include "absl/strings/string_view.h"

namespace parallax::web {

// The encoding that the first usable <meta> declares, however late it comes, or failing that the
// XML declaration. Null if there is none.
const Encoding* DeclaredEncoding(absl::string_view html);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ENCODING_META_CHARSET_H_
