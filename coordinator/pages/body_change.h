#ifndef PARALLAX_COORDINATOR_PAGES_BODY_CHANGE_H_
#define PARALLAX_COORDINATOR_PAGES_BODY_CHANGE_H_

#include "parallax/internal/fetch.pb.h"

namespace parallax::coordinator {

// Whether two responses, of which one or both had their body dropped, show that the file has
// changed: in a validator or the length that both have, or in the media type.
bool DroppedBodyDiffers(const internal::StoredResponse& before,
                        const internal::StoredResponse& after);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_BODY_CHANGE_H_
