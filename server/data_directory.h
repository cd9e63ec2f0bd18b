#ifndef PARALLAX_SERVER_DATA_DIRECTORY_H_
#define PARALLAX_SERVER_DATA_DIRECTORY_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace parallax::server {

// Takes all access to a folder from everyone but its owner. False if it is missing or another
// user's, or is meant for all, as /tmp is.
bool CloseToOthers(const std::string& folder);

// The layout of a data directory. Anything else in it is left alone.
struct DataDirectory {
  std::string path;

  std::string database() const { return path + "/rocksdb"; }
  std::string bodies() const { return path + "/bodies"; }
  std::string audit_scratch() const { return path + "/audit-scratch"; }
  std::string socket_folder() const { return path + "/parallax.rpc"; }
  std::string body_location_file() const { return path + "/parallax.body-store"; }
  std::string secret_file() const { return path + "/parallax.secret"; }
  std::string lock_file() const { return path + "/parallax.lock"; }

  // Looks and changes nothing. NOT_FOUND if it is missing or holds no data; another error if it is
  // not a directory, or this version of Parallax cannot read it.
  absl::Status Check() const;

  // Closes the directory to others or, where it cannot be, the folders in it that hold crawls.
  void MakePrivate() const;
};

// The right to write to a data directory. It ends with this object or with the process, however
// that dies, and no child process shares it.
class DirectoryLock {
 public:
  enum class Purpose : uint8_t { kEdit, kCrawl };

  // Makes the directory if need be, and makes it private. FAILED_PRECONDITION if it is held, and
  // only then.
  static absl::StatusOr<std::unique_ptr<DirectoryLock>> Take(const DataDirectory& directory,
                                                             Purpose purpose);

  // Whether some process holds it to crawl. It does not take the lock.
  static bool Crawling(const DataDirectory& directory);

  ~DirectoryLock();

 private:
  explicit DirectoryLock(std::string key) : key_(std::move(key)) {}

  const std::string key_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_DATA_DIRECTORY_H_
