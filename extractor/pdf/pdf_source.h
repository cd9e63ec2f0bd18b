#ifndef PARALLAX_EXTRACTOR_PDF_PDF_SOURCE_H_
#define PARALLAX_EXTRACTOR_PDF_PDF_SOURCE_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// Reads a PDF with poppler's tools, and sends it to `events` as a document of a title, headings and
// paragraphs. INVALID_ARGUMENT if the file is to blame; any other error is the machine's.
//
// It can take any time: call it only in a process that may be lost.
absl::Status ReadPdf(absl::string_view pdf, DocumentEvents& events);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_PDF_PDF_SOURCE_H_
