#ifndef PARALLAX_EXTRACTOR_FACTS_DOCUMENT_H_
#define PARALLAX_EXTRACTOR_FACTS_DOCUMENT_H_

#include "absl/strings/string_view.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Decodes and parses an HTML document or a PDF, and extracts its facts. Raw bodies and rendered
// DOMs both come through here. It shares the hazards of `ReadWithGumbo`: outside tests, use a
// `ParserPool`.
internal::ParsedDocument ParseDocument(const internal::ParseRequest& request,
                                       absl::string_view bytes);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_DOCUMENT_H_
