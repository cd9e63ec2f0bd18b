#ifndef PARALLAX_CLI_PRINT_SEVERITY_H_
#define PARALLAX_CLI_PRINT_SEVERITY_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "cli/print/terminal.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::cli {

// "error", "warning" or "notice", and back from those in any case.
std::string SeverityWord(v1::Severity severity);
std::optional<v1::Severity> SeverityNamed(absl::string_view word);

Colour SeverityColour(v1::Severity severity);

// The word in its colour, padded to nine columns.
std::string SeverityColumn(v1::Severity severity, Style style);

}  // namespace parallax::cli

#endif  // PARALLAX_CLI_PRINT_SEVERITY_H_
