#include "cli/print/severity.h"

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/text/json_writer.h"

namespace parallax::cli {

std::string SeverityWord(v1::Severity severity) {
  return base::EnumWord(v1::Severity_descriptor(), severity);
}

std::optional<v1::Severity> SeverityNamed(absl::string_view word) {
  for (const auto severity : {v1::SEVERITY_ERROR, v1::SEVERITY_WARNING, v1::SEVERITY_NOTICE}) {
    if (absl::EqualsIgnoreCase(word, SeverityWord(severity))) return severity;
  }
  return std::nullopt;
}

Colour SeverityColour(v1::Severity severity) {
  if (severity == v1::SEVERITY_ERROR) return Colour::kRed;
  return severity == v1::SEVERITY_WARNING ? Colour::kYellow : Colour::kCyan;
}

std::string SeverityColumn(v1::Severity severity, Style style) {
  return style(SeverityColour(severity), absl::StrFormat("%-9s", SeverityWord(severity)));
}

}  // namespace parallax::cli
