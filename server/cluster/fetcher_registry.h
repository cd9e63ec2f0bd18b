#ifndef PARALLAX_SERVER_CLUSTER_FETCHER_REGISTRY_H_
#define PARALLAX_SERVER_CLUSTER_FETCHER_REGISTRY_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "runtime/blobs/body_store.h"

namespace parallax::server {

// The addresses of a cluster's fetchers, kept in the body store. It is read only to replace a
// fetcher that has gone. Thread-safe.
class FetcherRegistry {
 public:
  // A fetcher sends a heartbeat this often, and is removed when it has missed a few.
  static constexpr absl::Duration kHeartbeatInterval = absl::Minutes(1);

  // Clusters that share a body store differ in `topic_prefix`.
  FetcherRegistry(runtime::BodyStore& bodies, absl::string_view topic_prefix);

  // Also removes the fetchers whose heartbeats have stopped.
  absl::Status Heartbeat(absl::string_view address, absl::Time now) const;
  absl::Status Deregister(absl::string_view address) const;

  // The other fetchers, some perhaps dead, in an order that is the same for all who ask.
  absl::StatusOr<std::vector<std::string>> ReplacementsFor(absl::string_view address) const;

 private:
  std::string KeyOf(absl::string_view address) const;

  runtime::BodyStore& bodies_;
  const std::string folder_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_CLUSTER_FETCHER_REGISTRY_H_
