#ifndef PARALLAX_AUDITOR_CHECKS_SERVER_AGENT_PARITY_H_
#define PARALLAX_AUDITOR_CHECKS_SERVER_AGENT_PARITY_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What the server gives other crawlers, against what it gave Parallax.
std::vector<Check> AgentParityChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SERVER_AGENT_PARITY_H_
