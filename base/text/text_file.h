#ifndef PARALLAX_BASE_TEXT_TEXT_FILE_H_
#define PARALLAX_BASE_TEXT_TEXT_FILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::base {

// The bytes of a file that the user named, or for "-" of standard input. INVALID_ARGUMENT if it
// cannot be read.
absl::StatusOr<std::string> ReadBytes(const std::string& path);

// The same for a library that reads TOML or PEM, so NUL bytes as in UTF-16 are an error too.
absl::StatusOr<std::string> ReadUserFile(const std::string& path);

// Turns UTF-8, or UTF-16 with a byte-order mark, into UTF-8 whose lines end in "\n". Other bytes
// give INVALID_ARGUMENT, with a message about the file `name`.
absl::StatusOr<std::string> DecodeTextFile(absl::string_view bytes, absl::string_view name);

// Reads a file, or for "-" standard input, and decodes it with `DecodeTextFile`.
absl::StatusOr<std::string> ReadTextFile(const std::string& path);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TEXT_TEXT_FILE_H_
