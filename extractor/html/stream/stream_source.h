#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_STREAM_SOURCE_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_STREAM_SOURCE_H_

#include <memory>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Sends valid UTF-8 `html`, which is not XHTML, as events in one pass that builds no tree. What
// is extracted from them is exactly what `ReadWithGumbo` would give. Returns false as soon as that
// is in doubt, and then the events so far are to be thrown away.
//
// It calls `new_events` for their receiver, and again if a late <html> or <body> makes it start
// over.
[[nodiscard]] bool ReadAsStream(absl::string_view html,
                                absl::FunctionRef<DocumentEvents&()> new_events);

// The receiver of that pass's events, or null.
template <typename Events>
std::unique_ptr<Events> StreamInto(absl::string_view html) {
  std::unique_ptr<Events> events;
  const auto renew = [&]() -> DocumentEvents& { return *(events = std::make_unique<Events>()); };
  return ReadAsStream(html, renew) ? std::move(events) : nullptr;
}

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_STREAM_SOURCE_H_
