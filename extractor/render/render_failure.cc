#include "extractor/render/render_failure.h"

#include <string>

#include "absl/strings/cord.h"

namespace parallax::extractor {
namespace {

constexpr absl::string_view kPayload = "parallax.v1.RenderFailure";

}  // namespace

absl::Status RenderFailureError(v1::RenderFailure kind, absl::string_view message) {
  absl::Status error = absl::AbortedError(message);
  error.SetPayload(kPayload, absl::Cord(v1::RenderFailure_Name(kind)));
  return error;
}

v1::RenderFailure KindOfFailure(const absl::Status& error) {
  v1::RenderFailure kind = v1::RENDER_FAILURE_UNFINISHED;
  if (const auto name = error.GetPayload(kPayload))
    v1::RenderFailure_Parse(std::string(*name), &kind);
  return kind;
}

}  // namespace parallax::extractor
