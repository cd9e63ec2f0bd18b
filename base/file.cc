#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace parallax::base {

absl::Status FileError(absl::string_view action, absl::string_view path, int error) {
  return {error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kInternal,
          absl::StrCat("cannot ", action, " ", path, ": ", std::generic_category().message(error))};
}

absl::StatusOr<File> File::Open(std::string path, int flags, int mode) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, mode);
  if (descriptor < 0) return FileError((flags & O_CREAT) != 0 ? "write" : "open", path, errno);
  return File(descriptor, std::move(path));
}

absl::StatusOr<File> File::Scratch(const std::string& folder) {
  std::string path = folder + "/.scratch-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return FileError("write in", folder, errno);
  unlink(path.c_str());
  return File(descriptor, "a scratch file in " + folder);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<std::string> File::ReadAll() {
  struct stat about{};
  if (fstat(descriptor_, &about) != 0) return FileError("read", path_, errno);
  std::string bytes(about.st_size + 1, '\0');
  size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(size * 2);
    const ssize_t count = read(descriptor_, bytes.data() + size, bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return FileError("read", path_, errno);
    if (count > 0) size += count;
  }
  bytes.resize(size);
  return bytes;
}

absl::Status File::Write(absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return FileError("write", path_, errno);
    if (count > 0) bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status File::Sync() {
  return fsync(descriptor_) == 0 ? absl::OkStatus() : FileError("write", path_, errno);
}

absl::StatusOr<std::string> ReadWholeFile(std::string path) {
  ASSIGN_OR_RETURN(File file, File::Open(std::move(path), O_RDONLY));
  return file.ReadAll();
}

std::string TemporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

absl::Status MakeFolders(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return error ? FileError("make the directory", path, error.value()) : absl::OkStatus();
}

}  // namespace parallax::base
