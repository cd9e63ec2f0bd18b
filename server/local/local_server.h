#ifndef PARALLAX_SERVER_LOCAL_LOCAL_SERVER_H_
#define PARALLAX_SERVER_LOCAL_LOCAL_SERVER_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/file.h"
#include "server/data_directory.h"
#include "server/services.h"

namespace grpc {
class Channel;
class Server;
}  // namespace grpc

namespace parallax::server {

// The Unix socket of a data directory. It lies in a folder that only its owner may enter.
class DirectorySocket {
 public:
  // For the holder of the directory's lock: makes the folder, and clears what a kill left there.
  static absl::StatusOr<DirectorySocket> Make(const DataDirectory& directory);
  // For other commands. UNAVAILABLE if nothing listens there.
  static absl::StatusOr<DirectorySocket> Find(const DataDirectory& directory);

  // A gRPC address, short however long the directory's path is, and valid while this object lives.
  std::string address() const { return "unix:" + Path(); }
  std::shared_ptr<grpc::Channel> Connect() const;

 private:
  explicit DirectorySocket(base::File folder);
  std::string Path() const;

  base::File folder_;
};

// Serves the public services, without authentication, to this process and on a directory's socket.
class LocalServer {
 public:
  // The backends must outlive the server.
  static absl::StatusOr<std::unique_ptr<LocalServer>> Start(const ServiceBackends& backends,
                                                            std::optional<DirectorySocket> socket);
  // Starts with the directory's socket, or without where the file system cannot hold one.
  static absl::StatusOr<std::unique_ptr<LocalServer>> ServeDirectory(
      const DataDirectory& directory, const ServiceBackends& backends);
  // Gives replies that are on their way a moment, and cancels the calls that are still open.
  ~LocalServer();

  std::shared_ptr<grpc::Channel> channel() const { return channel_; }

 private:
  LocalServer();

  std::optional<DirectorySocket> socket_;
  std::optional<PublicServices> services_;
  std::unique_ptr<grpc::Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_LOCAL_LOCAL_SERVER_H_
