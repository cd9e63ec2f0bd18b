#ifndef PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECT_MAP_H_
#define PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECT_MAP_H_

#include <vector>

#include "auditor/engine/audited_page.h"
#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether each old URL of a redirect map leads where the map says.
std::vector<Check> RedirectMapChecks();

// Whether one of those checks reports this request, so that no other need say that it is broken.
bool FailsRedirectMap(const AuditedPage& page);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECT_MAP_H_
