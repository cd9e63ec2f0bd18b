#ifndef PARALLAX_COORDINATOR_PAGES_OUTAGE_GROUPS_H_
#define PARALLAX_COORDINATOR_PAGES_OUTAGE_GROUPS_H_

#include <string>

#include "parallax/v1/observation.pb.h"

// Names for "one text" and "one URL", by which the pages of an outage are counted together.
namespace parallax::coordinator {

// Names the main text of `seen` that has this hash. Short notices that differ only in a request's
// id or the time of day are one.
std::string TextGroup(const v1::PageObservation& seen, const std::string& text_hash);

// Names the URL at which `seen` ended. "/login?next=/a" and "/login?next=/b" are one, and so are
// URLs that differ only in their query and show one text.
std::string UrlGroup(const v1::PageObservation& seen);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PAGES_OUTAGE_GROUPS_H_
