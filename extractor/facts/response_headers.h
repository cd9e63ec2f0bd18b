#ifndef PARALLAX_EXTRACTOR_FACTS_RESPONSE_HEADERS_H_
#define PARALLAX_EXTRACTOR_FACTS_RESPONSE_HEADERS_H_

#include "parallax/internal/fetch.pb.h"

namespace parallax::extractor {

// Fills in all that an observation takes from the response's headers, as valid UTF-8.
void ObserveHeaders(const internal::HttpResponse& response, v1::PageObservation& observation);

// What it takes to observe a 2xx `response` again, less what parsing and rendering add.
internal::StoredResponse ToStored(const internal::HttpResponse& response);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_RESPONSE_HEADERS_H_
