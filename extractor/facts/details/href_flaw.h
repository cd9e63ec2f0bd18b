#ifndef PARALLAX_EXTRACTOR_FACTS_DETAILS_HREF_FLAW_H_
#define PARALLAX_EXTRACTOR_FACTS_DETAILS_HREF_FLAW_H_

#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// What is wrong with an href as it is written, if anything. `resolves` says whether it gave an
// http(s) URL.
v1::MalformedLink::Flaw FlawOfHref(absl::string_view href, bool resolves);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_DETAILS_HREF_FLAW_H_
