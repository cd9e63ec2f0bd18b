#include "cli/print/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace parallax::cli {
namespace {

constexpr size_t kBufferBytes = size_t{64} << 10;
constexpr absl::string_view kClosedPipe = "the output was closed by its reader";

}  // namespace

absl::Status Output::Drain() { return buffer_.size() < kBufferBytes ? absl::OkStatus() : Flush(); }

absl::Status Output::Close() {
  RETURN_IF_ERROR(Flush());
  return is_stdout() ? absl::OkStatus() : file_->Commit();
}

absl::Status Output::Flush() {
  if (!is_stdout() && file_ == nullptr) {
    auto draft = base::DraftFile::Create(path_);
    if (!draft.ok()) return absl::InvalidArgumentError(draft.status().message());
    file_ = *std::move(draft);
  }
  pollfd target = {.fd = is_stdout() ? STDOUT_FILENO : file_->descriptor(), .events = POLLOUT};
  for (absl::string_view rest = buffer_; !rest.empty();) {
    const ssize_t written = write(target.fd, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno == EAGAIN) {
      poll(&target, 1, -1);
    } else if (errno != EINTR) {
      return WriteError();
    }
  }
  buffer_.clear();
  return absl::OkStatus();
}

absl::Status Output::WriteError() const {
  if (errno == EPIPE) return absl::CancelledError(kClosedPipe);
  const char* cause = std::strerror(errno);
  return absl::DataLossError(
      absl::StrCat("cannot write ", is_stdout() ? "to standard output" : path_, ": ", cause));
}

absl::Status Print(absl::string_view text) {
  Output output("");
  output.buffer() = std::string(text);
  return output.Close();
}

bool IsClosedPipe(const absl::Status& error) {
  return absl::IsCancelled(error) && error.message() == kClosedPipe;
}

}  // namespace parallax::cli
