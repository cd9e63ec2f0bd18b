#include "cli/print/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"

namespace parallax::cli {

Style Style::ForStdout() {
  return {.enabled = TerminalWidth(STDOUT_FILENO).has_value() &&
                     absl::NullSafeStringView(std::getenv("NO_COLOR")).empty()};
}

std::string Style::operator()(Colour colour, absl::string_view text) const {
  return enabled ? absl::StrCat("\033[", static_cast<int>(colour), "m", text, "\033[0m")
                 : std::string(text);
}

std::optional<size_t> TerminalWidth(int descriptor) {
  if (!isatty(descriptor) || absl::NullSafeStringView(std::getenv("TERM")) == "dumb") {
    return std::nullopt;
  }
  winsize size = {};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string FitToWidth(absl::string_view text, size_t columns) {
  size_t used = 0;
  size_t cut = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0) == 0x80) continue;
    if (used < columns) cut = i;
    // Every wide character takes three bytes or more.
    used += byte >= 0xE0 ? 2 : 1;
    if (used > columns) return absl::StrCat(text.substr(0, cut), columns > 0 ? "…" : "");
  }
  return std::string(text);
}

void PrintMessage(absl::string_view line) {
  std::fputs((base::Printable(line) + "\n").c_str(), stderr);
}

void PrintProblem(absl::string_view problem) { PrintMessage(absl::StrCat("parallax: ", problem)); }

}  // namespace parallax::cli
