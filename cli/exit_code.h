#ifndef PARALLAX_CLI_EXIT_CODE_H_
#define PARALLAX_CLI_EXIT_CODE_H_

#include "absl/status/status.h"

namespace parallax::cli {

enum class ExitCode {
  kDone = 0,
  // There are findings at or above the gate's severity.
  kFindings = 1,
  kWrongInput = 2,
  // Nothing could be audited, or storage or the server failed.
  kFailed = 3,
  kInterrupted = 130,
};

// How a command that ended in `error` exits.
inline ExitCode ExitCodeFor(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return ExitCode::kWrongInput;
    default:
      return ExitCode::kFailed;
  }
}

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_EXIT_CODE_H_
