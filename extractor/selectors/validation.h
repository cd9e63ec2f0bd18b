#ifndef PARALLAX_EXTRACTOR_SELECTORS_VALIDATION_H_
#define PARALLAX_EXTRACTOR_SELECTORS_VALIDATION_H_

#include "absl/status/status.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/extraction.pb.h"

namespace parallax::extractor {

// Each gives INVALID_ARGUMENT for the first selector or extraction that is wrong, and names it.
absl::Status ValidateExtraction(const v1::Extraction& extraction);
absl::Status ValidateExtractions(const google::protobuf::RepeatedPtrField<v1::Extraction>& list);
absl::Status ValidateSelectors(const v1::CrawlOptions& options);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_VALIDATION_H_
