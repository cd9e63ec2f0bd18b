#ifndef PARALLAX_SERVER_RPC_PROJECT_TOKENS_H_
#define PARALLAX_SERVER_RPC_PROJECT_TOKENS_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::server {

// Which bearer tokens open which projects. Immutable.
class ProjectTokens {
 public:
  // Each line is a project, or * for all, and a token. A line that starts with # is a comment.
  // Errors name `file` and the line, never a token.
  static absl::StatusOr<ProjectTokens> Parse(absl::string_view text, absl::string_view file);

  // UNAUTHENTICATED for an unknown token.
  absl::Status CheckKnown(absl::string_view token) const;
  // The same, and PERMISSION_DENIED for one of other projects.
  absl::Status Check(absl::string_view token, absl::string_view project) const;

 private:
  // By the token's hash, so that the time of a look-up says nothing about any token.
  absl::flat_hash_map<std::string, absl::flat_hash_set<std::string>> projects_;
};

}  // namespace parallax::server

#endif  // PARALLAX_SERVER_RPC_PROJECT_TOKENS_H_
