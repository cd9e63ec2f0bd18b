#include "cli/print/severity.h"

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/text/json_writer.h"

namespace parallax {

std::string SeverityWord(v1::Severity severity) {
  return EnumWord(v1::Severity_descriptor(), severity);
}

std::optional<v1::Severity> SeverityNamed(absl::string_view word) {
  for (const auto severity : {v1::SEVERITY_ERROR, v1::SEVERITY_WARNING, v1::SEVERITY_NOTICE}) {
    if (absl::EqualsIgnoreCase(word, SeverityWord(severity))) return severity;
  }
  return std::nullopt;
}

Ink SeverityInk(v1::Severity severity) {
  if (severity == v1::SEVERITY_ERROR) return Ink::kRed;
  return severity == v1::SEVERITY_WARNING ? Ink::kYellow : Ink::kCyan;
}

std::string SeverityColumn(v1::Severity severity, Style style) {
  return style(SeverityInk(severity), absl::StrFormat("%-9s", SeverityWord(severity)));
}

}  // namespace parallax
