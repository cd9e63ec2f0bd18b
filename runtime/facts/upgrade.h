#ifndef PARALLAX_RUNTIME_FACTS_UPGRADE_H_
#define PARALLAX_RUNTIME_FACTS_UPGRADE_H_

#include "parallax/internal/auditor_store.pb.h"
#include "parallax/internal/fetch.pb.h"
#include "parallax/internal/site_events.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::runtime {

// Earlier releases wrote a fetch error as text alone. These give each such error in a record its
// kind, and change nothing else. Call one on every record that is read from a store or a topic.
void Upgrade(v1::PageObservation& observation);
void Upgrade(internal::RawResponse& raw);
void Upgrade(internal::Extracted& extracted);
void Upgrade(internal::SiteEvent& event);
void Upgrade(internal::Segment& segment);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_UPGRADE_H_
