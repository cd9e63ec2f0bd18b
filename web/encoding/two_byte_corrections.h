#ifndef PARALLAX_WEB_ENCODING_TWO_BYTE_CORRECTIONS_H_
#define PARALLAX_WEB_ENCODING_TWO_BYTE_CORRECTIONS_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "web/encoding/encoding_label.h"

namespace parallax::web {

// The character that the WHATWG index gives for two bytes, where ICU has another or none.
std::optional<char32_t> TwoByteCorrection(Encoding::Form form, absl::string_view bytes);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_ENCODING_TWO_BYTE_CORRECTIONS_H_
