#ifndef PARALLAX_BASE_TEXT_TEXT_FILE_H_
#define PARALLAX_BASE_TEXT_TEXT_FILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax {

// Turns a file as an editor or a spreadsheet saved it (UTF-8, UTF-16 or Windows-1252, with or
// without a byte-order mark, any line ends) into UTF-8 whose lines end in "\n".
std::string DecodeTextFile(absl::string_view bytes);

// Reads and decodes a file, or for "-" standard input. INVALID_ARGUMENT if it cannot be read or is
// not text.
absl::StatusOr<std::string> ReadTextFile(const std::string& path);

}  // namespace parallax

#endif  // PARALLAX_BASE_TEXT_TEXT_FILE_H_
