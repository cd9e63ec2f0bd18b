#ifndef PARALLAX_EXTRACTOR_REUSE_RENDER_BASIS_H_
#define PARALLAX_EXTRACTOR_REUSE_RENDER_BASIS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "extractor/render/renderer.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/held_bodies.h"

namespace parallax::extractor {

// A DOM is made anew after this long, since scripts also read the clock.
inline constexpr absl::Duration kMaxDomAge = absl::Hours(7 * 24);

// Whether the request's stored DOM is of these very bytes, and young enough. It then serves if its
// fingerprint and its inputs are unchanged too.
bool MayReuseDom(const internal::RawResponse& raw, absl::Time now);

// A digest of all that goes into a render before its first request. `version` is the renderer's.
std::string RenderFingerprint(const internal::RawResponse& raw, absl::string_view version);

// Stores the render's inputs. Null for a render that cannot be reused.
absl::StatusOr<std::optional<internal::RenderBasis>> StoreRenderBasis(
    const internal::RawResponse& raw, const RenderResult& result, absl::Time now,
    runtime::HeldBodies& bodies);

// Fails as `BodyStore::Get` does.
absl::StatusOr<internal::RenderInputs> ReadRenderInputs(const internal::RenderBasis& basis,
                                                        runtime::HeldBodies& bodies);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_REUSE_RENDER_BASIS_H_
