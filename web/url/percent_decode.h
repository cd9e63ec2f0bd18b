#ifndef PARALLAX_WEB_URL_PERCENT_DECODE_H_
#define PARALLAX_WEB_URL_PERCENT_DECODE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// Turns each "%XX" into its byte. Any other "%" stays.
std::string PercentDecode(absl::string_view text);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_PERCENT_DECODE_H_
