#ifndef PARALLAX_EXTRACTOR_RENDER_FIND_CHROMIUM_H_
#define PARALLAX_EXTRACTOR_RENDER_FIND_CHROMIUM_H_

#include <string>

#include "absl/status/statusor.h"
#include "extractor/render/renderer.h"

namespace parallax::extractor {

// The path of the browser that `options` selects, or an error that says how to get one.
absl::StatusOr<std::string> FindChromium(const RendererOptions& options);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_FIND_CHROMIUM_H_
