#ifndef PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECTS_H_
#define PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECTS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Redirects by the server and in the browser, and links that lead to them.
std::vector<Check> RedirectChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECTS_H_
