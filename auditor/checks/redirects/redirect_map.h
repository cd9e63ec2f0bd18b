#ifndef PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECT_MAP_H_
#define PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECT_MAP_H_

#include <string>
#include <vector>

#include "auditor/engine/audited_page.h"
#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether each old URL of a redirect map leads where the map says.
std::vector<Check> RedirectMapChecks();

// Whether one of those checks reports this request, so that no other need say that it is broken.
bool FailsRedirectMap(const AuditedPage& page);

// What those checks make of a request whose URL the map has. Both are empty if it is as mapped.
struct MapVerdict {
  std::string fault;
  std::string why_unknown;
};
MapVerdict JudgeMappedUrl(const AuditedPage& page);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_REDIRECTS_REDIRECT_MAP_H_
