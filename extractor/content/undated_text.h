#ifndef PARALLAX_EXTRACTOR_CONTENT_UNDATED_TEXT_H_
#define PARALLAX_EXTRACTOR_CONTENT_UNDATED_TEXT_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// A hex digest of the words of UTF-8 `text`, less numbers and the names of months and weekdays.
std::string UndatedTextHash(absl::string_view text);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_UNDATED_TEXT_H_
