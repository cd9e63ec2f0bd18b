#ifndef PARALLAX_SERVER_LOCAL_LOCAL_ROLES_H_
#define PARALLAX_SERVER_LOCAL_LOCAL_ROLES_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "coordinator/coordinator.h"
#include "extractor/extractor.h"
#include "fetcher/fetcher.h"
#include "runtime/blobs/body_store.h"
#include "runtime/local/local_bus.h"
#include "runtime/rpc/secret.h"
#include "runtime/stage/worker.h"
#include "runtime/store/database.h"
#include "server/data_directory.h"
#include "server/services.h"

namespace parallax {

struct WorkerOptions {
  FetcherOptions fetcher;
  ExtractorOptions extractor;
};

struct LocalRolesOptions {
  CoordinatorOptions coordinator;
  // Without them only coordinator and auditor run.
  std::optional<WorkerOptions> workers;
  Secret secret = Secret::Random();
  // See `LocalBusOptions::retry`.
  bool retry = false;
};

// The roles of one data directory, joined by the in-process bus.
class LocalRoles {
 public:
  // The caller holds the directory's lock for as long as the roles live.
  static absl::StatusOr<std::unique_ptr<LocalRoles>> Start(const DataDirectory& directory,
                                                           std::unique_ptr<BodyStore> bodies,
                                                           LocalRolesOptions options);
  ~LocalRoles();

  ServiceBackends backends();
  absl::Status health() const { return bus_->health(); }
  absl::Status Compact() { return database_->Compact(); }

  // Abandons the pages in flight, and lets the auditor store those that are done. Afterwards the
  // backends can be read, but refuse calls.
  void Stop();

 private:
  LocalRoles(std::unique_ptr<BodyStore> bodies, Secret secret);

  const Secret secret_;
  const std::unique_ptr<BodyStore> bodies_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<LocalBus> bus_;
  std::unique_ptr<Fetcher> fetcher_;
  std::unique_ptr<Worker> extractor_;
};

}  // namespace parallax

#endif  // PARALLAX_SERVER_LOCAL_LOCAL_ROLES_H_
