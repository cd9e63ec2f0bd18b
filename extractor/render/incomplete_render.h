#ifndef PARALLAX_EXTRACTOR_RENDER_INCOMPLETE_RENDER_H_
#define PARALLAX_EXTRACTOR_RENDER_INCOMPLETE_RENDER_H_

#include <optional>
#include <string>

#include "parallax/internal/fetch.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Decides, from what became of each request, whether a render is incomplete: whether its DOM may
// lack something for another reason than the page's own code.

// What decisions need to know of a request that a page has made.
struct PageRequest {
  // The page's DOM may depend on it, and it goes to the page's own site.
  bool is_own() const { return first_party && !from_foreign_frame; }

  std::string url;
  v1::ResourceKind kind = v1::RESOURCE_KIND_UNSPECIFIED;
  bool first_party = false;
  bool from_foreign_frame = false;
  bool is_post = false;
  // It accepts nothing but an event stream.
  bool wants_events = false;
};

// Why a render is incomplete.
struct Incomplete {
  v1::RenderFailure kind = v1::RENDER_FAILURE_UNSPECIFIED;
  // For people. It names the request.
  std::string cause;
  // Another attempt would end the same way, or would repeat a long wait.
  bool is_final = false;
};

// Whether `one` is the better reason to give, in whichever order the two arose. What may be the
// site's fault yields to what is not.
bool Outranks(const Incomplete& one, const Incomplete& other);

// Each is empty if the render is complete all the same.
std::optional<Incomplete> JudgeAnswer(const PageRequest& request,
                                      const internal::ResourceResponse& answer);
// No response had begun when the request's time was up.
std::optional<Incomplete> JudgeTimeout(const PageRequest& request);
// The request was not sent, because the page had made too many.
std::optional<Incomplete> JudgeOverLimit(const PageRequest& request);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_INCOMPLETE_RENDER_H_
