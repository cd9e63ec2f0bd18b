#ifndef PARALLAX_EXTRACTOR_FACTS_JSON_LD_H_
#define PARALLAX_EXTRACTOR_FACTS_JSON_LD_H_

#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Reads the valid UTF-8 text of a JSON-LD script by RFC 8259, and accepts any. The block's `raw` is
// always an object on one line: numbers are as written, and lone surrogates have become U+FFFD.
v1::StructuredDataBlock ReadJsonLd(absl::string_view text);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_JSON_LD_H_
