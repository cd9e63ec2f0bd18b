#ifndef PARALLAX_CLIENT_DIRECTORY_CONNECTION_H_
#define PARALLAX_CLIENT_DIRECTORY_CONNECTION_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/local/local_roles.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace parallax::client {

// A connection to the gRPC services of one data directory. They run in this process, or in the
// one that holds the directory.
class DirectoryConnection {
 public:
  // Runs every role in this process, making the directory if need be, and serves other commands on
  // a Unix socket there. FAILED_PRECONDITION if another process holds it.
  static absl::StatusOr<std::unique_ptr<DirectoryConnection>> OpenToCrawl(
      const std::string& data_dir, server::WorkerOptions workers);

  // Serves what the directory holds at this moment, whether or not a crawl is running. It takes no
  // lock, and does not mind a crawl starting or ending. NOT_FOUND if the directory holds no data.
  static absl::StatusOr<std::unique_ptr<DirectoryConnection>> OpenToRead(
      const std::string& data_dir);

  // Reaches the process that holds the directory or, if there is none, runs coordinator and
  // auditor. NOT_FOUND if the directory holds no data.
  static absl::StatusOr<std::unique_ptr<DirectoryConnection>> OpenToWrite(
      const std::string& data_dir);

  // Stops the roles promptly. All that was committed stays.
  virtual ~DirectoryConnection() = default;

  virtual std::shared_ptr<grpc::Channel> channel() = 0;

  // Whether some process, this or another, is running the directory's crawls.
  virtual bool crawling() const = 0;

  // Not OK once storage has failed, as on a full disk. The connection then does nothing more.
  virtual absl::Status health() const = 0;

  // If this process holds the directory, frees the space of deleted records now.
  virtual absl::Status Compact() { return absl::OkStatus(); }
};

}  // namespace parallax::client

#endif  // PARALLAX_CLIENT_DIRECTORY_CONNECTION_H_
