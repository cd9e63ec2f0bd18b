#ifndef PARALLAX_AUDITOR_CHECKS_SEARCH_CONSOLE_SEARCH_CONSOLE_H_
#define PARALLAX_AUDITOR_CHECKS_SEARCH_CONSOLE_SEARCH_CONSOLE_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether the URLs that earn clicks from Google still work, can be indexed and have links.
std::vector<Check> SearchConsoleChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SEARCH_CONSOLE_SEARCH_CONSOLE_H_
