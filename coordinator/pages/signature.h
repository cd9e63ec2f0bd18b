#ifndef PARALLAX_COORDINATOR_PAGES_SIGNATURE_H_
#define PARALLAX_COORDINATOR_PAGES_SIGNATURE_H_

#include <string>
#include <vector>

#include "parallax/internal/coordinator_store.pb.h"

namespace parallax::coordinator {

// The observation must have that pass.
internal::Signature RawSignature(const v1::PageObservation& seen);
internal::Signature RenderedSignature(const v1::PageObservation& seen);

// Adds the names of the fields that differ to `names`, unless they are there.
void AddChangedFields(const internal::Signature& before, const internal::Signature& after,
                      std::vector<std::string>& names);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_SIGNATURE_H_
