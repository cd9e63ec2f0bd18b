#ifndef PARALLAX_SERVER_LOCAL_LOCAL_ROLES_H_
#define PARALLAX_SERVER_LOCAL_LOCAL_ROLES_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/coordinator.h"
#include "extractor/extractor.h"
#include "fetcher/fetcher.h"
#include "runtime/blobs/body_budget.h"
#include "runtime/blobs/body_store.h"
#include "runtime/local/local_bus.h"
#include "runtime/rpc/secret.h"
#include "runtime/stage/worker.h"
#include "runtime/store/database.h"
#include "server/data_directory.h"
#include "server/services.h"

namespace parallax::server {

struct WorkerOptions {
  // Bodies that it has no memory for wait in `spool_folder`.
  void ShareOneBudget(const std::string& spool_folder) {
    fetcher.budget = extractor.budget = std::make_shared<runtime::BodyBudget>(spool_folder);
  }

  fetcher::FetcherOptions fetcher;
  extractor::ExtractorOptions extractor;
};

struct LocalRolesOptions {
  coordinator::CoordinatorOptions coordinator;
  // Without them only coordinator and auditor run.
  std::optional<WorkerOptions> workers;
  runtime::Secret secret = runtime::Secret::Random();
  // See `LocalBusOptions::retry`.
  bool retry = false;
};

// The roles of one data directory, joined by the in-process bus.
class LocalRoles {
 public:
  // The caller holds the directory's lock for as long as the roles live.
  static absl::StatusOr<std::unique_ptr<LocalRoles>> Start(
      const DataDirectory& directory, std::unique_ptr<runtime::BodyStore> bodies,
      LocalRolesOptions options);
  ~LocalRoles();

  ServiceBackends backends();
  absl::Status health() const { return bus_->health(); }
  absl::Status Compact() { return database_->Compact(); }

  // Abandons the pages in flight, and lets the auditor store those that are done. Afterwards the
  // backends can be read, but refuse calls.
  void Stop();

 private:
  LocalRoles(std::unique_ptr<runtime::BodyStore> bodies, runtime::Secret secret);

  const runtime::Secret secret_;
  const std::unique_ptr<runtime::BodyStore> bodies_;
  std::unique_ptr<runtime::Database> database_;
  std::unique_ptr<runtime::LocalBus> bus_;
  std::unique_ptr<fetcher::Fetcher> fetcher_;
  std::unique_ptr<runtime::Worker> extractor_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_LOCAL_LOCAL_ROLES_H_
