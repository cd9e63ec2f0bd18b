#ifndef PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_LOOKUP_H_
#define PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_LOOKUP_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// What the streaming pass asks Gumbo, so that it needs no tables of its own.

// The lower-case names of the elements that Gumbo tells apart.
std::vector<absl::string_view> NamesKnownToGumbo();

// Whether a document whose first tag follows `prologue` is in quirks mode.
bool SetsQuirksMode(absl::string_view prologue);

// What `written` stands for: "&", perhaps "#", letters and digits, and perhaps ";". Answers are
// cached, and each lasts until the thread's next call.
const std::string& DecodeReference(absl::string_view written, bool in_attribute);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_LOOKUP_H_
