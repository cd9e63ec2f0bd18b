#ifndef PARALLAX_CLI_PRINT_OUTPUT_H_
#define PARALLAX_CLI_PRINT_OUTPUT_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/draft_file.h"

namespace parallax::cli {

// Where a command's results go. A file stays as it was until `Close` has succeeded.
class Output {
 public:
  // "" and "-" mean standard output.
  explicit Output(std::string path) : path_(std::move(path)) {}

  // Append here, then call `Drain`.
  std::string& buffer() { return buffer_; }

  // Writes the buffer once it is large.
  absl::Status Drain();

  // Writes the rest.
  absl::Status Close();

 private:
  bool is_stdout() const { return path_.empty() || path_ == "-"; }
  absl::Status Flush();
  absl::Status WriteError() const;

  std::string path_;
  std::string buffer_;
  std::unique_ptr<base::DraftFile> file_;
};

// Writes a short result to standard output.
absl::Status Print(absl::string_view text);

// Whether `error` only says that the reader has had enough, as `head` does.
bool IsClosedPipe(const absl::Status& error);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_OUTPUT_H_
