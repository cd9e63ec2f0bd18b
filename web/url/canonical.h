#ifndef PARALLAX_WEB_URL_CANONICAL_H_
#define PARALLAX_WEB_URL_CANONICAL_H_

#include <string>
#include <vector>

#include "parallax/v1/observation.pb.h"

namespace parallax::web {

// Which canonical a search engine takes from a page. The lists hold distinct targets, in order.

// The targets of the tags that count: usable, unqualified and in the head.
std::vector<std::string> TagCanonicals(const v1::Pass& pass);

// The targets of the Link header.
std::vector<std::string> HeaderCanonicals(const v1::PageObservation& seen);

// The first of the rendered DOM, unless it navigated away; else of the raw HTML; else of the
// header; else "".
std::string CanonicalInForce(const v1::PageObservation& seen);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_URL_CANONICAL_H_
