#ifndef PARALLAX_AUDITOR_CATALOGUE_H_
#define PARALLAX_AUDITOR_CATALOGUE_H_

#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::auditor {

// Every check, category by category.
const std::vector<v1::Check>& Catalogue();

// The name and default value of each threshold of a check. None for an unknown id.
std::vector<std::pair<absl::string_view, double>> DefaultThresholds(absl::string_view id);

// INVALID_ARGUMENT, suggesting the nearest id, unless a check has this one.
absl::Status ValidateCheckId(absl::string_view id);

// INVALID_ARGUMENT for an unknown check or threshold, with the nearest name, and for a bad value or
// pattern.
absl::Status ValidateAuditSettings(const v1::AuditSettings& settings);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CATALOGUE_H_
