#ifndef PARALLAX_SERVER_CLUSTER_CLUSTER_SHARDS_H_
#define PARALLAX_SERVER_CLUSTER_CLUSTER_SHARDS_H_

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "runtime/stage/shards.h"
#include "runtime/stage/stage.h"
#include "runtime/store/store.h"
#include "server/rpc/peers.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace parallax::server {

// Lets peers use the shards that are running here. The arguments must outlive it.
std::unique_ptr<grpc::Service> MakeShardService(
    const std::map<runtime::Role, runtime::Shards*>& local, const Peers& peers);

// All the shards of one role in a cluster. Reads and calls go to the process that runs the shard,
// and wait for one that is moving. A call is sent at most once.
class ClusterShards final : public runtime::Shards {
 public:
  struct Options {
    runtime::Role role = runtime::Role::kCoordinator;
    int count = 1;
    // The shards that are running here, if the role is.
    runtime::Shards* local = nullptr;
    // The address of the shard's last known owner.
    std::function<absl::StatusOr<std::string>(int shard)> owner;
    // How long to wait for a shard.
    absl::Duration max_wait = absl::Seconds(30);
  };

  ClusterShards(Options options, Peers& peers);

  int count() const override { return options_.count; }
  std::unique_ptr<runtime::StoreReader> Reader(int shard) override;
  absl::StatusOr<std::string> Call(int shard, absl::string_view request) override;

  // From now on nothing waits for a shard, so that a server can stop.
  void StopWaiting() { waiting_ = false; }

 private:
  class Owner;
  class ShardReader;

  // Runs `attempt` on the shard's owner until the result is other than UNAVAILABLE.
  absl::Status RetryOnOwner(int shard, const std::function<absl::Status(Owner&)>& attempt);

  const Options options_;
  Peers& peers_;
  std::atomic<bool> waiting_ = true;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_CLUSTER_CLUSTER_SHARDS_H_
