#ifndef PARALLAX_AUDITOR_CHECKS_URLS_URL_TWINS_H_
#define PARALLAX_AUDITOR_CHECKS_URLS_URL_TWINS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// One page that is indexable under several spellings of its URL.
std::vector<Check> UrlTwinChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_URLS_URL_TWINS_H_
