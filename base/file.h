#ifndef PARALLAX_BASE_FILE_H_
#define PARALLAX_BASE_FILE_H_

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::base {

// "cannot ACTION PATH: CAUSE" for an errno value. NOT_FOUND for ENOENT; otherwise INTERNAL, so that
// a failure of storage is never taken for the caller's mistake.
absl::Status FileError(absl::string_view action, absl::string_view path, int error);

// An open file or folder, which no program that this process starts inherits. Errors name the path.
class File {
 public:
  // `flags` and `mode` are those of open(2).
  static absl::StatusOr<File> Open(std::string path, int flags, int mode = 0666);
  // A new file in `folder`, for reading and writing, that has no name and goes when it is closed.
  static absl::StatusOr<File> Scratch(const std::string& folder);

  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  absl::StatusOr<std::string> ReadAll();
  absl::Status Write(absl::string_view bytes);
  absl::Status Sync();

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

 private:
  friend class DraftFile;

  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

  int descriptor_;
  std::string path_;
};

absl::StatusOr<std::string> ReadWholeFile(std::string path);

// TMPDIR, or else /tmp.
std::string TemporaryFolder();

// Makes a folder and its parents, where they are missing.
absl::Status MakeFolders(const std::string& path);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_FILE_H_
