#include "server/data_directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "runtime/store/database.h"

namespace parallax::server {
namespace {

using Purpose = DirectoryLock::Purpose;

// The locks are POSIX record locks: unlike flock(2), a fork does not share them, and they can be
// tested without being taken. But a process does not see its own, and loses them on closing any
// descriptor of the file, so it has to know which it holds.
struct OwnLocks {
  struct Lock {
    base::File file;
    Purpose purpose;
  };
  absl::Mutex mutex;
  std::map<std::string, Lock> by_directory;
};

OwnLocks& Own() {
  static auto* const own = new OwnLocks;
  return *own;
}

// The same for every spelling of a directory's path.
absl::StatusOr<std::string> Identity(const std::string& path) {
  struct stat about{};
  if (stat(path.c_str(), &about) != 0)
    return base::FileError("open the data directory", path, errno);
  if (!S_ISDIR(about.st_mode)) return base::FileError("open the data directory", path, ENOTDIR);
  return absl::StrCat(about.st_dev, ":", about.st_ino);
}

// Every holder locks the file's first byte, and one that crawls locks the second too.
struct flock Bytes(off_t start, off_t count) {
  struct flock range{};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  range.l_start = start;
  range.l_len = count;
  return range;
}

absl::Status InUse(const DataDirectory& directory, absl::string_view holder) {
  return absl::FailedPreconditionError(
      absl::StrCat("the data directory ", directory.path, " is in use by ", holder,
                   ": wait for it to end, or choose another --data-dir"));
}

std::string HolderOf(const base::File& file) {
  struct flock range = Bytes(0, 1);
  if (fcntl(file.descriptor(), F_GETLK, &range) != 0 || range.l_type == F_UNLCK) {
    return "another command";
  }
  return absl::StrCat(range.l_len > 1 ? "another crawl" : "another command",
                      range.l_pid > 0 ? absl::StrCat(" (process ", range.l_pid, ")") : "");
}

}  // namespace

bool CloseToOthers(const std::string& folder) {
  struct stat about{};
  if (stat(folder.c_str(), &about) != 0 || (about.st_mode & S_ISVTX) != 0) return false;
  return (about.st_mode & (S_IRWXG | S_IRWXO)) == 0 ||
         chmod(folder.c_str(), about.st_mode & S_IRWXU) == 0;
}

void DataDirectory::MakePrivate() const {
  if (CloseToOthers(path)) return;
  for (const std::string& folder : {database(), bodies(), audit_scratch()}) {
    if (mkdir(folder.c_str(), S_IRWXU) != 0) CloseToOthers(folder);
  }
}

absl::Status DataDirectory::Check() const {
  if (path.empty()) return absl::InvalidArgumentError("the data directory's name is empty");
  absl::Status status = Identity(path).status();
  if (status.ok()) status = runtime::Database::Check(database());
  if (!absl::IsNotFound(status)) return status;
  return absl::NotFoundError(absl::StrCat(
      "there is no crawl in ", path, ": run `parallax crawl URL` first, or give its --data-dir"));
}

absl::StatusOr<std::unique_ptr<DirectoryLock>> DirectoryLock::Take(const DataDirectory& directory,
                                                                   Purpose purpose) {
  if (absl::Status made = base::MakeFolders(directory.path); !made.ok()) {
    return absl::InternalError(made.message());
  }
  ASSIGN_OR_RETURN(std::string key, Identity(directory.path));
  directory.MakePrivate();
  const absl::MutexLock lock(&Own().mutex);
  if (Own().by_directory.contains(key)) return InUse(directory, "this process");
  absl::StatusOr<base::File> file = base::File::Open(directory.lock_file(), O_RDWR | O_CREAT);
  if (!file.ok()) {
    return absl::InternalError(absl::StrCat("the data directory ", directory.path,
                                            " is not writable: ", file.status().message()));
  }
  struct flock range = Bytes(0, purpose == Purpose::kCrawl ? 2 : 1);
  if (fcntl(file->descriptor(), F_SETLK, &range) != 0) {
    if (errno == EAGAIN || errno == EACCES) return InUse(directory, HolderOf(*file));
    return base::FileError("lock", file->path(), errno);
  }
  Own().by_directory.emplace(key, OwnLocks::Lock{*std::move(file), purpose});
  return std::unique_ptr<DirectoryLock>(new DirectoryLock(std::move(key)));
}

bool DirectoryLock::Crawling(const DataDirectory& directory) {
  const absl::StatusOr<std::string> key = Identity(directory.path);
  if (!key.ok()) return false;
  const absl::MutexLock lock(&Own().mutex);
  if (const auto own = Own().by_directory.find(*key); own != Own().by_directory.end()) {
    return own->second.purpose == Purpose::kCrawl;
  }
  const absl::StatusOr<base::File> file = base::File::Open(directory.lock_file(), O_RDONLY);
  struct flock range = Bytes(1, 1);
  return file.ok() && fcntl(file->descriptor(), F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

DirectoryLock::~DirectoryLock() {
  const absl::MutexLock lock(&Own().mutex);
  Own().by_directory.erase(key_);
}

}  // namespace parallax::server
