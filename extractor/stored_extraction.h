#ifndef PARALLAX_EXTRACTOR_STORED_EXTRACTION_H_
#define PARALLAX_EXTRACTOR_STORED_EXTRACTION_H_

#include "absl/status/statusor.h"
#include "extractor/process/parser_pool.h"
#include "parallax/v1/audit_service.pb.h"
#include "runtime/blobs/body_store.h"

namespace parallax::extractor {

// Runs the extractions of `request` on the stored body and DOM of an HTML page that answered 2xx.
// What is lost or beyond parsing only leaves its pass unset; an error is the failure of the store
// or of the parsers.
absl::StatusOr<v1::PageExtraction> ExtractFromStored(const v1::ExtractRequest& request,
                                                     const v1::PageObservation& seen,
                                                     runtime::BodyStore& bodies,
                                                     ParserPool& parsers);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_STORED_EXTRACTION_H_
