#ifndef PARALLAX_EXTRACTOR_RENDER_RENDER_FAILURE_H_
#define PARALLAX_EXTRACTOR_RENDER_RENDER_FAILURE_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// An error that carries `kind`, for a render that failed through no fault of the page.
absl::Status RenderFailureError(v1::RenderFailure kind, absl::string_view message);

// The kind that `RenderFailureError` was given, and UNFINISHED for any other error.
v1::RenderFailure KindOfFailure(const absl::Status& error);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_RENDER_FAILURE_H_
