#include "base/draft_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <tuple>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace parallax::base {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;

fs::path FolderOf(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// The regular file, perhaps a missing one, that `path` leads to. A link in /proc stands for an open
// descriptor, which would not follow a new file.
std::optional<fs::path> ReplaceableFile(fs::path path) {
  for (int links = 0; links < kMaxLinks; ++links) {
    struct statfs system{};
    if (statfs(FolderOf(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC) break;
    std::error_code error;
    const fs::file_type type = fs::symlink_status(path, error).type();
    if (type == fs::file_type::regular || type == fs::file_type::not_found) return path;
    if (type != fs::file_type::symlink) break;
    path = FolderOf(path) / fs::read_symlink(path, error);
  }
  return std::nullopt;
}

std::string NameBeside(const fs::path& target) {
  return FolderOf(target) / absl::StrCat(".parallax-draft-", absl::Hex(std::random_device()()));
}

}  // namespace

absl::StatusOr<std::unique_ptr<DraftFile>> DraftFile::Create(const std::string& path) {
  const std::optional<fs::path> target = ReplaceableFile(path);
  if (!target) {
    ASSIGN_OR_RETURN(File file, File::Open(path, O_WRONLY | O_CREAT | O_APPEND));
    return absl::WrapUnique(new DraftFile(std::move(file), "", ""));
  }
  struct stat old{};
  const bool exists = stat(target->c_str(), &old) == 0;
  if (exists && access(target->c_str(), W_OK) != 0) return FileError("write", path, errno);

  std::string name;
  int descriptor = open(FolderOf(*target).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  // NFS and some other file systems have no files without a name.
  if (descriptor < 0) {
    name = NameBeside(*target);
    descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  if (descriptor < 0) return FileError("write", path, errno);
  if (exists) {
    // Only root may give a file away.
    std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
    fchmod(descriptor, old.st_mode & ACCESSPERMS);
  }
  return absl::WrapUnique(new DraftFile(File(descriptor, path), *target, std::move(name)));
}

DraftFile::~DraftFile() {
  if (!draft_name_.empty()) unlink(draft_name_.c_str());
}

absl::Status DraftFile::Commit() {
  if (target_.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(file_.Sync());
  const auto link_as = [open_file =
                            absl::StrCat("/proc/self/fd/", descriptor())](const std::string& name) {
    return linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (draft_name_.empty()) {
    if (link_as(target_)) return absl::OkStatus();
    // Only a rename replaces a file.
    std::string name = NameBeside(target_);
    if (!link_as(name)) return FileError("write", file_.path(), errno);
    draft_name_ = std::move(name);
  }
  if (std::rename(draft_name_.c_str(), target_.c_str()) != 0) {
    return FileError("replace", file_.path(), errno);
  }
  draft_name_.clear();
  return absl::OkStatus();
}

}  // namespace parallax::base
