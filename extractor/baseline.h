#ifndef PARALLAX_EXTRACTOR_BASELINE_H_
#define PARALLAX_EXTRACTOR_BASELINE_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "extractor/process/parser_pool.h"
#include "parallax/internal/fetch.pb.h"
#include "runtime/blobs/body_store.h"

namespace parallax::extractor {

// Reads the stored body and DOM of `baseline` anew, from the site's `BodyFolder`. A lost blob only
// leaves its pass unset; an error is the failure of the store or of the parsers.
absl::StatusOr<v1::PageObservation> ReadBaseline(const internal::Baseline& baseline,
                                                 const internal::Policy& policy,
                                                 absl::string_view folder,
                                                 runtime::BodyStore& bodies, ParserPool& parsers);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_BASELINE_H_
