#ifndef PARALLAX_AUDITOR_CHECKS_AI_ACCESS_AI_ACCESS_H_
#define PARALLAX_AUDITOR_CHECKS_AI_ACCESS_AI_ACCESS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// llms.txt, and what robots rules say to AI crawlers.
std::vector<Check> AiAccessChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_AI_ACCESS_AI_ACCESS_H_
