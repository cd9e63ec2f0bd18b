#ifndef PARALLAX_EXTRACTOR_FACTS_TEMPLATE_ID_H_
#define PARALLAX_EXTRACTOR_FACTS_TEMPLATE_ID_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "web/url/url.h"

namespace parallax::extractor {

// A number, never 0, that pages made from one template share. It comes from their scripts and their
// structure, and not from their text:
//
// - the URL of each script, and the names that each inline script uses
// - the containers in the body's first three levels, and those directly in <main>
// - at any depth <main>, <article>, forms, frames, custom elements, and each empty <div> with an id
//
// How often one of these occurs, and the digits in ids and classes, make no difference.
absl::StatusOr<uint64_t> TemplateIdOf(const web::Url& url, absl::string_view html, bool is_xhtml);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_TEMPLATE_ID_H_
