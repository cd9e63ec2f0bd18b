#ifndef PARALLAX_RUNTIME_RPC_RESOURCE_LOADER_H_
#define PARALLAX_RUNTIME_RPC_RESOURCE_LOADER_H_

#include <functional>

#include "absl/strings/string_view.h"
#include "parallax/internal/fetch.pb.h"

namespace parallax::runtime {

// Loads what a rendering page asks for, through a fetcher: its guard, limits and cache.
// Thread-safe.
class ResourceLoader {
 public:
  // They are called from any thread, perhaps before `Load` returns.
  struct Callbacks {
    // The request has stopped waiting for Parallax's own limits. Skipped if it needs no network.
    std::function<void()> started;
    // The last call, with the whole body.
    std::function<void(internal::ResourceResponse)> finished;
    // The response has begun and stays open. The body is what has come since the last such call.
    std::function<void(internal::ResourceResponse)> progressed;
  };

  // Gives up a request, to free its host's slot. It does not wait for a callback that is under way.
  using Cancel = std::function<void()>;

  virtual ~ResourceLoader() = default;

  // `fetcher` is the `RawResponse.fetcher_address` of the page's document. Does not block.
  virtual Cancel Load(absl::string_view fetcher, internal::ResourceRequest request,
                      Callbacks callbacks) = 0;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_RPC_RESOURCE_LOADER_H_
