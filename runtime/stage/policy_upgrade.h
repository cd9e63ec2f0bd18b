#ifndef PARALLAX_RUNTIME_STAGE_POLICY_UPGRADE_H_
#define PARALLAX_RUNTIME_STAGE_POLICY_UPGRADE_H_

#include "parallax/internal/fetch.pb.h"

namespace parallax::runtime {

// Gives `options` to the policy of a request that version 0.1.0 left in flight. A worker calls it
// on each request that it reads from a topic.
void UpgradePolicy(internal::Policy& policy);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_STAGE_POLICY_UPGRADE_H_
