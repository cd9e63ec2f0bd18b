#ifndef PARALLAX_EXTRACTOR_PDF_POPPLER_TOOL_H_
#define PARALLAX_EXTRACTOR_PDF_POPPLER_TOOL_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Runs one of poppler's programs from PATH with `pdf` as its standard input, and hands over each
// line that it prints until `take_line` fails. FAILED_PRECONDITION if it is not installed,
// UNAVAILABLE if the machine cannot start it, and INVALID_ARGUMENT if it gives up on the file.
//
// It sets no limits of its own. The program has those of this process, and dies with this thread.
absl::Status RunPopplerTool(std::vector<std::string> command, absl::string_view pdf,
                            absl::FunctionRef<absl::Status(absl::string_view)> take_line);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PDF_POPPLER_TOOL_H_
