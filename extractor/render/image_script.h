#ifndef PARALLAX_EXTRACTOR_RENDER_IMAGE_SCRIPT_H_
#define PARALLAX_EXTRACTOR_RENDER_IMAGE_SCRIPT_H_

namespace parallax::extractor {

// An expression for every document. The browser downloads no image and would leave each one loading
// for good, so this makes them fire `load` and look loaded. Its value is a function that does so
// for the images that markup has brought since, and returns whether one of them had a handler.
extern const char kImageScript[];

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_IMAGE_SCRIPT_H_
