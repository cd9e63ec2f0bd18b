#ifndef PARALLAX_EXTRACTOR_FACTS_DETAILS_DOCUMENT_FORM_H_
#define PARALLAX_EXTRACTOR_FACTS_DETAILS_DOCUMENT_FORM_H_

#include "absl/strings/string_view.h"
#include "extractor/html/element.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// A response's body as it came, and as it was parsed.
struct DocumentSource {
  absl::string_view bytes;
  // UTF-8 without a byte-order mark.
  absl::string_view html;
};

void ReadRootElement(const Element& root, v1::DocumentForm& form);

// Sets the part of `pass.form` that is about the bytes. `pass` has its head signals, `encoding` is
// a WHATWG name, and `body_text` is the text of the whole body.
void ReadSource(const DocumentSource& source, absl::string_view encoding,
                absl::string_view body_text, v1::Pass& pass);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_DETAILS_DOCUMENT_FORM_H_
