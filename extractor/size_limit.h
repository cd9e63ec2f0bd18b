#ifndef PARALLAX_EXTRACTOR_SIZE_LIMIT_H_
#define PARALLAX_EXTRACTOR_SIZE_LIMIT_H_

#include <cstddef>
#include <string>

#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// 4 MiB, less room for the fields that the coordinator adds.
inline constexpr size_t kMaxExtractedBytes = (size_t{4} << 20) - (size_t{32} << 10);

// Brings an observation that is larger than `max_bytes` within it: cuts long strings, then the ends
// of the largest lists, and names what it cut in `omitted`. Counts and hashes stay.
void FitWithin(size_t max_bytes, v1::PageObservation& observation);

// Cuts the ends of the longest lists until all are within `max_bytes`, and says whether it cut any.
// Every name stays.
bool CutExtracted(size_t max_bytes,
                  google::protobuf::Map<std::string, v1::ExtractedValues>& extracted);

// Adds a JSON name to `omitted`, unless it is there.
void NoteOmitted(const std::string& name, v1::PageObservation& observation);

// Names both lists of links in `omitted`: they are one list until the coordinator sorts them.
void NoteLinksOmitted(v1::PageObservation& observation);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SIZE_LIMIT_H_
