#ifndef PARALLAX_AUDITOR_CHECKS_CONTENT_PAGE_CONTENT_H_
#define PARALLAX_AUDITOR_CHECKS_CONTENT_PAGE_CONTENT_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// A page's title, description, H1 and amount of text.
std::vector<Check> PageContentChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_CONTENT_PAGE_CONTENT_H_
