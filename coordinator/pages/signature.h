#ifndef PARALLAX_COORDINATOR_PAGES_SIGNATURE_H_
#define PARALLAX_COORDINATOR_PAGES_SIGNATURE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// The observation must have that pass. `selectors_id` is the `runtime::SelectorsId` that it was
// read with.
internal::Signature RawSignature(const v1::PageObservation& seen, const std::string& selectors_id);
internal::Signature RenderedSignature(const v1::PageObservation& seen,
                                      const std::string& selectors_id);

// Whether the Page has a signature that cannot be compared with facts that were read in this way.
bool HasSignatureOfOtherReading(const internal::PageRecord& record, uint32_t facts_version,
                                const std::string& selectors_id);

// Whether the signature was made from a pass with this main text.
bool HasText(const internal::Signature& signature, const std::string& text_hash);

// Adds the names of the fields that differ to `names`, unless they are there.
void AddChangedFields(const internal::Signature& before, const internal::Signature& after,
                      std::vector<std::string>& names);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_SIGNATURE_H_
