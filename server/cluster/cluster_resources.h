#ifndef PARALLAX_SERVER_CLUSTER_CLUSTER_RESOURCES_H_
#define PARALLAX_SERVER_CLUSTER_CLUSTER_RESOURCES_H_

#include <memory>
#include <string>

#include "absl/time/time.h"
#include "runtime/rpc/resource_loader.h"
#include "server/cluster/fetcher_registry.h"
#include "server/rpc/peers.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace parallax::server {

// Lets peers load render resources through `fetcher`. The arguments must outlive it.
std::unique_ptr<grpc::Service> MakeResourceService(runtime::ResourceLoader& fetcher,
                                                   const Peers& peers);

struct ClusterLoaderOptions {
  // The fetcher of this process, if it has one, and its address.
  runtime::ResourceLoader* local = nullptr;
  std::string local_address;
  // How long to wait when no fetcher answers, before the resource counts as lost.
  absl::Duration max_wait = absl::Seconds(30);
};

// Loads through the fetcher that a page names or, if that has gone, through another on `registry`.
// The arguments must outlive it.
std::unique_ptr<runtime::ResourceLoader> MakeClusterLoader(ClusterLoaderOptions options,
                                                           Peers& peers,
                                                           const FetcherRegistry& registry);

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_CLUSTER_CLUSTER_RESOURCES_H_
