#ifndef PARALLAX_AUDITOR_CHECKS_HREFLANG_ANNOTATIONS_H_
#define PARALLAX_AUDITOR_CHECKS_HREFLANG_ANNOTATIONS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Whether each hreflang annotation is valid by itself.
std::vector<Check> HreflangAnnotationChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_HREFLANG_ANNOTATIONS_H_
