#ifndef PARALLAX_RUNTIME_FACTS_ABRIDGE_H_
#define PARALLAX_RUNTIME_FACTS_ABRIDGE_H_

#include "parallax/v1/observation.pb.h"

namespace parallax::runtime {

// What a site probe keeps of an observation, in at most 256 KiB: how the request ended, the signals
// for search engines, an icon if one is declared, and the measures of the main text. It holds no
// time or id, so two fetches of an unchanged page come out alike.
v1::PageObservation Abridge(const v1::PageObservation& seen);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_ABRIDGE_H_
