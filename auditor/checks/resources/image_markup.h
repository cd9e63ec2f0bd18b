#ifndef PARALLAX_AUDITOR_CHECKS_RESOURCES_IMAGE_MARKUP_H_
#define PARALLAX_AUDITOR_CHECKS_RESOURCES_IMAGE_MARKUP_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// What a page's <img> elements lack.
std::vector<Check> ImageMarkupChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_RESOURCES_IMAGE_MARKUP_H_
