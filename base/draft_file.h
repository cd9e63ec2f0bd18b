#ifndef PARALLAX_BASE_DRAFT_FILE_H_
#define PARALLAX_BASE_DRAFT_FILE_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "base/file.h"

namespace parallax::base {

// New content for a path, which appears there whole on `Commit` or not at all. The draft has no
// name, so that even a kill leaves nothing behind. A symbolic link stays one, and an old file's
// permissions are kept. What cannot be replaced, such as a pipe or /dev/stdout, is written in
// place.
class DraftFile {
 public:
  static absl::StatusOr<std::unique_ptr<DraftFile>> Create(const std::string& path);
  DraftFile(const DraftFile&) = delete;
  ~DraftFile();

  int descriptor() const { return file_.descriptor(); }
  absl::Status Write(absl::string_view bytes) { return file_.Write(bytes); }

  absl::Status Commit();

 private:
  DraftFile(File file, std::string target, std::string draft_name)
      : file_(std::move(file)), target_(std::move(target)), draft_name_(std::move(draft_name)) {}

  File file_;
  // The path with its links followed. Empty when writing in place.
  const std::string target_;
  // Empty while the draft has no name.
  std::string draft_name_;
};

}  // namespace parallax::base

#endif  // PARALLAX_BASE_DRAFT_FILE_H_
