#include "server/local/standalone_roles.h"

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "server/body_location.h"
#include "server/data_directory.h"
#include "server/local/local_roles.h"
#include "server/local/local_server.h"
#include "server/server_roles.h"
#include "server/stored_secret.h"

namespace parallax::server {
namespace {

class StandaloneRoles final : public ServerRoles {
 public:
  absl::Status Start(const ServePlan& plan) {
    const DataDirectory directory{plan.data_dir};
    if (absl::Status found = directory.Check(); !found.ok() && !absl::IsNotFound(found)) {
      return found;
    }
    ASSIGN_OR_RETURN(lock_, DirectoryLock::Take(directory, DirectoryLock::Purpose::kCrawl));
    if (!plan.body_store.empty()) RETURN_IF_ERROR(PlaceBodiesOf(directory, plan.body_store));
    ASSIGN_OR_RETURN(std::unique_ptr<runtime::BodyStore> bodies, OpenBodiesOf(directory));
    ASSIGN_OR_RETURN(runtime::Secret secret,
                     plan.secret ? *plan.secret : SecretInFile(directory.secret_file()));
    ASSIGN_OR_RETURN(roles_, LocalRoles::Start(directory, std::move(bodies),
                                               {.coordinator = plan.coordinator,
                                                .workers = plan.workers,
                                                .secret = std::move(secret),
                                                .retry = true}));
    ASSIGN_OR_RETURN(socket_, LocalServer::ServeDirectory(directory, roles_->backends()));
    return absl::OkStatus();
  }

  // The socket's server waits for its handlers, and they may be waiting for a stage.
  ~StandaloneRoles() override {
    if (roles_ != nullptr) roles_->Stop();
  }

  RpcServices Services() override { return {.backends = roles_->backends()}; }
  absl::Status readiness() const override { return roles_->health(); }
  absl::Status RunPeriodicTasks() override { return absl::OkStatus(); }
  void Drain() override { roles_->Stop(); }

 private:
  std::unique_ptr<DirectoryLock> lock_;
  std::unique_ptr<LocalRoles> roles_;
  std::unique_ptr<LocalServer> socket_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ServerRoles>> StartStandaloneRoles(const ServePlan& plan) {
  auto roles = std::make_unique<StandaloneRoles>();
  RETURN_IF_ERROR(roles->Start(plan));
  return roles;
}

}  // namespace parallax::server
