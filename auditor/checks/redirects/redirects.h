#ifndef PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECTS_H_
#define PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECTS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Redirects by the server and in the browser.
std::vector<Check> PageRedirectChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECTS_H_
