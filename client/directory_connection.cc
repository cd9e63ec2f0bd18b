#include "client/directory_connection.h"

#include <optional>
#include <utility>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "runtime/local/local_bus.h"
#include "runtime/store/database.h"
#include "server/body_location.h"
#include "server/data_directory.h"
#include "server/local/local_server.h"

namespace parallax::client {
namespace {

using Purpose = server::DirectoryLock::Purpose;

constexpr absl::Duration kRetryPause = absl::Milliseconds(10);

// This process holds the directory and runs its roles.
class HoldingNode final : public DirectoryConnection {
 public:
  static absl::StatusOr<std::unique_ptr<DirectoryConnection>> Open(
      const server::DataDirectory& directory, std::unique_ptr<server::DirectoryLock> lock,
      std::optional<server::WorkerOptions> workers) {
    auto connection = std::make_unique<HoldingNode>();
    connection->lock_ = std::move(lock);
    connection->crawling_ = workers.has_value();
    ASSIGN_OR_RETURN(std::unique_ptr<runtime::BodyStore> bodies, server::OpenBodiesOf(directory));
    ASSIGN_OR_RETURN(connection->roles_,
                     server::LocalRoles::Start(
                         directory, std::move(bodies),
                         {.coordinator = {.start_paused = true}, .workers = std::move(workers)}));
    ASSIGN_OR_RETURN(connection->server_, server::LocalServer::ServeDirectory(
                                              directory, connection->roles_->backends()));
    return connection;
  }

  // The server waits for its handlers, and they may be waiting for a stage.
  ~HoldingNode() override {
    if (roles_ != nullptr) roles_->Stop();
  }

  std::shared_ptr<grpc::Channel> channel() override { return server_->channel(); }
  bool crawling() const override { return crawling_; }
  absl::Status health() const override { return roles_->health(); }
  absl::Status Compact() override { return roles_->Compact(); }

 private:
  bool crawling_ = false;
  std::unique_ptr<server::DirectoryLock> lock_;
  std::unique_ptr<server::LocalRoles> roles_;
  std::unique_ptr<server::LocalServer> server_;
};

// Serves the directory as it was at one moment.
class ReadingNode final : public DirectoryConnection {
 public:
  static absl::StatusOr<std::unique_ptr<DirectoryConnection>> Open(
      const server::DataDirectory& directory) {
    auto connection = std::make_unique<ReadingNode>();
    // Asked on both sides of the view, so that a crawl that starts or ends meanwhile does not look
    // interrupted.
    connection->crawling_ = server::DirectoryLock::Crawling(directory);
    ASSIGN_OR_RETURN(connection->database_, runtime::Database::OpenReadOnly(directory.database()));
    connection->crawling_ = connection->crawling_ || server::DirectoryLock::Crawling(directory);
    ASSIGN_OR_RETURN(connection->bodies_, server::OpenBodiesOf(directory));
    connection->coordinators_ =
        runtime::ReadOnlyShards(*connection->database_, runtime::Role::kCoordinator);
    connection->auditors_ =
        runtime::ReadOnlyShards(*connection->database_, runtime::Role::kAuditor);
    const server::ServiceBackends backends{*connection->coordinators_, *connection->auditors_,
                                           *connection->bodies_, runtime::Secret::Random()};
    ASSIGN_OR_RETURN(connection->server_, server::LocalServer::Start(backends, std::nullopt));
    return connection;
  }

  std::shared_ptr<grpc::Channel> channel() override { return server_->channel(); }
  bool crawling() const override { return crawling_; }
  absl::Status health() const override { return absl::OkStatus(); }

 private:
  bool crawling_ = false;
  std::unique_ptr<runtime::Database> database_;
  std::unique_ptr<runtime::BodyStore> bodies_;
  std::unique_ptr<runtime::Shards> coordinators_;
  std::unique_ptr<runtime::Shards> auditors_;
  std::unique_ptr<server::LocalServer> server_;
};

// Another process holds the directory.
class VisitingNode final : public DirectoryConnection {
 public:
  VisitingNode(server::DataDirectory directory, server::DirectorySocket socket)
      : directory_(std::move(directory)), socket_(std::move(socket)), channel_(socket_.Connect()) {}

  std::shared_ptr<grpc::Channel> channel() override { return channel_; }
  bool crawling() const override { return server::DirectoryLock::Crawling(directory_); }
  absl::Status health() const override { return absl::OkStatus(); }

 private:
  const server::DataDirectory directory_;
  const server::DirectorySocket socket_;
  const std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DirectoryConnection>> DirectoryConnection::OpenToCrawl(
    const std::string& data_dir, server::WorkerOptions workers) {
  const server::DataDirectory directory{data_dir};
  if (absl::Status found = directory.Check(); !found.ok() && !absl::IsNotFound(found)) return found;
  // A process that has just been killed keeps its lock until the kernel has cleared it away.
  const absl::Time deadline = absl::Now() + absl::Milliseconds(250);
  while (true) {
    auto lock = server::DirectoryLock::Take(directory, Purpose::kCrawl);
    if (lock.ok()) return HoldingNode::Open(directory, *std::move(lock), std::move(workers));
    if (!absl::IsFailedPrecondition(lock.status()) || absl::Now() > deadline) return lock.status();
    absl::SleepFor(kRetryPause);
  }
}

absl::StatusOr<std::unique_ptr<DirectoryConnection>> DirectoryConnection::OpenToRead(
    const std::string& data_dir) {
  const server::DataDirectory directory{data_dir};
  RETURN_IF_ERROR(directory.Check());
  directory.MakePrivate();
  return ReadingNode::Open(directory);
}

absl::StatusOr<std::unique_ptr<DirectoryConnection>> DirectoryConnection::OpenToWrite(
    const std::string& data_dir) {
  const server::DataDirectory directory{data_dir};
  RETURN_IF_ERROR(directory.Check());
  // A holder that is starting or stopping has the lock but no socket.
  const absl::Time deadline = absl::Now() + absl::Seconds(15);
  while (true) {
    auto lock = server::DirectoryLock::Take(directory, Purpose::kEdit);
    if (lock.ok()) return HoldingNode::Open(directory, *std::move(lock), std::nullopt);
    if (!absl::IsFailedPrecondition(lock.status())) return lock.status();
    absl::StatusOr<server::DirectorySocket> socket = server::DirectorySocket::Find(directory);
    if (socket.ok()) return std::make_unique<VisitingNode>(directory, *std::move(socket));
    if (!absl::IsUnavailable(socket.status()) || absl::Now() > deadline) return socket.status();
    absl::SleepFor(kRetryPause);
  }
}

}  // namespace parallax::client
