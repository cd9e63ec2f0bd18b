#ifndef PARALLAX_AUDITOR_CHECKS_ALL_CHECKS_H_
#define PARALLAX_AUDITOR_CHECKS_ALL_CHECKS_H_

#include "auditor/engine/check.h"

namespace parallax::auditor {

// The one table from which audits, the catalogue and its documentation are made.
const CheckTable& AllChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_ALL_CHECKS_H_
