#ifndef PARALLAX_CLI_PRINT_TERMINAL_H_
#define PARALLAX_CLI_PRINT_TERMINAL_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::cli {

// A colour or weight of text. The values are SGR parameters.
enum class Colour { kBold = 1, kFaint = 2, kRed = 31, kGreen = 32, kYellow = 33, kCyan = 36 };

struct Style {
  // In colour if standard output is a terminal and NO_COLOR is not set.
  static Style ForStdout();

  std::string operator()(Colour colour, absl::string_view text) const;

  bool enabled = false;
};

// The columns of the terminal on a file descriptor. Empty if it is none, or cannot redraw a line.
std::optional<size_t> TerminalWidth(int descriptor);

// Printable `text`, cut with an ellipsis if it might take more than `columns`.
std::string FitToWidth(absl::string_view text, size_t columns);

// Writes a line to standard error, made printable.
void PrintMessage(absl::string_view line);

// Writes an error or a warning to standard error, after "parallax: ".
void PrintProblem(absl::string_view problem);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_TERMINAL_H_
