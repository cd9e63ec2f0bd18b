#ifndef PARALLAX_AUDITOR_CHECKS_RESOURCES_PAGINATION_TARGETS_H_
#define PARALLAX_AUDITOR_CHECKS_RESOURCES_PAGINATION_TARGETS_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// Where rel=next and rel=prev lead.
std::vector<Check> PaginationTargetChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_RESOURCES_PAGINATION_TARGETS_H_
