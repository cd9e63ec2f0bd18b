#ifndef PARALLAX_EXTRACTOR_RENDER_SCOPE_SCRIPT_H_
#define PARALLAX_EXTRACTOR_RENDER_SCOPE_SCRIPT_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// The function that a document or worker calls when it tries a WebSocket.
inline constexpr char kWebSocketBinding[] = "__parallaxWebSocket";

// An expression for every document and worker. It makes them report WebSockets, and seeds their
// random numbers: a document's from its URL, and a worker's from `worker_seed`.
std::string ScopeScript(absl::string_view worker_seed = "");

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_SCOPE_SCRIPT_H_
