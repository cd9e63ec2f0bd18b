#include "runtime/rpc/rpc.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace parallax::runtime {

grpc::Status ToGrpc(const absl::Status& status) {
  // The message travels as metadata, and a client drops a reply with more than 8 KiB of that.
  constexpr size_t kMaxMessageBytes = 2048;
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message().substr(0, kMaxMessageBytes))};
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

absl::StatusOr<std::string> ProjectName(absl::string_view project_id) {
  if (project_id.empty()) return "default";
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
  };
  if (project_id.size() <= 64 && absl::ascii_isalnum(project_id.front()) &&
      std::ranges::all_of(project_id, allowed)) {
    return std::string(project_id);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("\"", absl::CHexEscape(project_id.substr(0, 80)),
                   "\" is not a project name: use up to 64 letters, digits, dots, hyphens and "
                   "underscores, starting with a letter or digit"));
}

}  // namespace parallax::runtime
