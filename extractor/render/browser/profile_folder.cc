#include "extractor/render/browser/profile_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace parallax::extractor {
namespace {

constexpr char kPrefix[] = "parallax-chromium-";

std::string TemporaryFolder() {
  const char* named = std::getenv("TMPDIR");
  return named == nullptr || *named == '\0' ? "/tmp" : named;
}

// NOT_FOUND if the folder is gone, is another user's, or is locked already.
absl::StatusOr<base::File> Lock(const std::string& path) {
  absl::StatusOr<base::File> folder = base::File::Open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (!folder.ok()) return folder;
  if (flock(folder->descriptor(), LOCK_EX | LOCK_NB) != 0) {
    return errno == EWOULDBLOCK ? absl::NotFoundError(path) : base::FileError("lock", path, errno);
  }
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0 || status.st_uid != geteuid()) {
    return absl::NotFoundError(path);
  }
  return folder;
}

}  // namespace

absl::StatusOr<base::File> MakeProfileFolder() {
  constexpr int kAttempts = 3;
  absl::StatusOr<base::File> folder = absl::NotFoundError("");
  // Until it is locked, another process may take the new folder for an abandoned one.
  for (int attempt = 0; attempt < kAttempts && absl::IsNotFound(folder.status()); ++attempt) {
    std::string path = absl::StrCat(TemporaryFolder(), "/", kPrefix, "XXXXXX");
    const bool made = mkdtemp(path.data()) != nullptr;
    folder = made ? Lock(path) : base::FileError("create", path, errno);
  }
  if (folder.ok()) return folder;
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot make a browser profile in ", TemporaryFolder(), ": ", folder.status().message()));
}

void RemoveAbandonedProfileFolders() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(TemporaryFolder(), error), end;
       !error && entry != end; entry.increment(error)) {
    if (!absl::StartsWith(entry->path().filename().string(), kPrefix)) continue;
    std::error_code ignored;
    if (const absl::StatusOr<base::File> lock = Lock(entry->path()); lock.ok()) {
      std::filesystem::remove_all(entry->path(), ignored);
    }
  }
}

}  // namespace parallax::extractor
