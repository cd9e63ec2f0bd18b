#ifndef PARALLAX_AUDITOR_CHECKS_SERVER_SITE_PROBES_H_
#define PARALLAX_AUDITOR_CHECKS_SERVER_SITE_PROBES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// How the server answers for a missing page, its icon and its other addresses.
std::vector<Check> SiteProbeChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SERVER_SITE_PROBES_H_
