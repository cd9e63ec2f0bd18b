#ifndef PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_SOURCE_H_
#define PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_SOURCE_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Parses UTF-8 `html` with Gumbo and sends its tree to `events`, with the children of shadow hosts
// in their slots. After an error the events are incomplete.
//
// On rare input Gumbo aborts, or takes minutes or gigabytes: call this only in a process that may
// be lost.
absl::Status ReadWithGumbo(absl::string_view html, bool is_xhtml, DocumentEvents& events);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_GUMBO_GUMBO_SOURCE_H_
