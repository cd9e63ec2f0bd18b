#ifndef PARALLAX_EXTRACTOR_RENDER_REQUEST_WAITS_H_
#define PARALLAX_EXTRACTOR_RENDER_REQUEST_WAITS_H_

#include <cstddef>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "extractor/render/incomplete_render.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::extractor {

// How far a request has got.
struct RequestProgress {
  // The same for each round of a poll.
  size_t endpoint = 0;
  // The same for the very same request.
  size_t question = 0;
  // The endpoint was being polled when the request was made.
  bool is_poll = false;
  // When it stopped waiting for Parallax's own limits.
  absl::Time started = absl::InfiniteFuture();
  // The response so far, once it has begun, and when it last grew.
  std::optional<internal::ResourceResponse> begun;
  absl::Time grew_at;
};

// Decides how long one render waits for each of its requests.
class RequestWaits {
 public:
  explicit RequestWaits(absl::Duration render_timeout) : timeout_(render_timeout) {}

  RequestProgress Begin(const internal::ResourceRequest& request, v1::ResourceKind kind) const;
  void OnAnswered(const RequestProgress& progress, absl::string_view body, absl::Time at);
  // How much of its time the render has used.
  void set_used(absl::Duration used) { used_ = used; }

  // When the page has to go on with what has come.
  absl::Time DueTime(const PageRequest& request, const RequestProgress& progress) const;

 private:
  const absl::Duration timeout_;
  absl::Duration used_;
  absl::flat_hash_map<size_t, absl::Duration> waited_by_endpoint_;
  // Each question that was answered, and each answer with its endpoint.
  absl::flat_hash_set<size_t> exchanges_;
  // The endpoints at which one of those came twice.
  absl::flat_hash_set<size_t> polled_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_REQUEST_WAITS_H_
