#include "server/rpc/project_tokens.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/ids.h"
#include "runtime/rpc/rpc.h"

namespace parallax::server {
namespace {

constexpr absl::string_view kEveryProject = "*";

}  // namespace

absl::StatusOr<ProjectTokens> ProjectTokens::Parse(absl::string_view text, absl::string_view file) {
  ProjectTokens tokens;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.empty() || words[0].front() == '#') continue;
    if (words.size() != 2 || (words[0] != kEveryProject && !runtime::ProjectName(words[0]).ok()) ||
        !std::ranges::all_of(words[1], absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(absl::StrCat(
          file, ":", number, ": write a project's name (or * for all), a space and its token"));
    }
    tokens.projects_[base::Sha256Hex(words[1])].emplace(words[0]);
  }
  if (tokens.projects_.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(file, " holds no token: write a line \"PROJECT TOKEN\" for each"));
  }
  return tokens;
}

absl::Status ProjectTokens::CheckKnown(absl::string_view token) const {
  if (token.empty()) {
    return absl::UnauthenticatedError(
        "this server needs a token: give --token-file, or send \"authorization: Bearer TOKEN\"");
  }
  if (projects_.contains(base::Sha256Hex(token))) return absl::OkStatus();
  return absl::UnauthenticatedError("the server does not know this token");
}

absl::Status ProjectTokens::Check(absl::string_view token, absl::string_view project) const {
  const auto found = projects_.find(base::Sha256Hex(token));
  if (found == projects_.end()) return CheckKnown(token);
  if (found->second.contains(project) || found->second.contains(kEveryProject)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("this token is not for the project \"", project, "\""));
}

}  // namespace parallax::server
