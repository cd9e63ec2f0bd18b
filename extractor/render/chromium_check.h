#ifndef PARALLAX_EXTRACTOR_RENDER_CHROMIUM_CHECK_H_
#define PARALLAX_EXTRACTOR_RENDER_CHROMIUM_CHECK_H_

#include "absl/status/status.h"
#include "extractor/render/renderer.h"

namespace parallax::extractor {

// Starts the browser that `options` selects, and ends it again. FAILED_PRECONDITION says what to do
// if it is missing, does not start or is too old.
absl::Status CheckChromium(const RendererOptions& options);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_CHROMIUM_CHECK_H_
