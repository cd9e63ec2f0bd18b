#ifndef PARALLAX_WEB_URL_MEANING_DATE_PATTERN_H_
#define PARALLAX_WEB_URL_MEANING_DATE_PATTERN_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::web {

// What URLs that differ only in a date have in common; nothing if `href` holds no date. A number
// that could as well count pages or items is no date.
std::optional<std::string> DatePattern(absl::string_view href);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_MEANING_DATE_PATTERN_H_
