#ifndef PARALLAX_AUDITOR_CHECKS_SOCIAL_OPEN_GRAPH_H_
#define PARALLAX_AUDITOR_CHECKS_SOCIAL_OPEN_GRAPH_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// The Open Graph tags that link previews are made from.
std::vector<Check> OpenGraphChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SOCIAL_OPEN_GRAPH_H_
