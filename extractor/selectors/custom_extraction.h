#ifndef PARALLAX_EXTRACTOR_SELECTORS_CUSTOM_EXTRACTION_H_
#define PARALLAX_EXTRACTOR_SELECTORS_CUSTOM_EXTRACTION_H_

#include "absl/strings/string_view.h"
#include "extractor/selectors/element_tree.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Runs the request's extractions on UTF-8 `html`, whose tree only CSS and XPath read, and sets
// `document.extracted`. One that fails, as an XPath does that takes too many steps, gets no entry.
void RunExtractions(const internal::ParseRequest& request, absl::string_view html,
                    const ElementTree& tree, internal::ParsedDocument& document);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_CUSTOM_EXTRACTION_H_
