#ifndef PARALLAX_AUDITOR_NORMAL_FORMS_TRACKING_H_
#define PARALLAX_AUDITOR_NORMAL_FORMS_TRACKING_H_

#include <string>

#include "absl/strings/string_view.h"

namespace parallax::auditor {

// A `Url::href()` less the query parameters that only say where a click came from.
std::string WithoutTrackingParameters(absl::string_view href);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_NORMAL_FORMS_TRACKING_H_
