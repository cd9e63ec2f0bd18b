#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_STREAM_SOURCE_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_STREAM_SOURCE_H_

#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Sends valid UTF-8 `html`, which is not XHTML, to `events` in one pass that builds no tree. What
// is extracted from them is exactly what `ReadWithGumbo` would give. Returns false as soon as that
// is in doubt, and then the events so far are to be thrown away.
[[nodiscard]] bool ReadAsStream(absl::string_view html, DocumentEvents& events);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_STREAM_SOURCE_H_
