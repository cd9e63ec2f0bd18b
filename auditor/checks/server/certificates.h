#ifndef PARALLAX_AUDITOR_CHECKS_SERVER_CERTIFICATES_H_
#define PARALLAX_AUDITOR_CHECKS_SERVER_CERTIFICATES_H_

#include <vector>

#include "auditor/engine/check.h"

namespace parallax::auditor {

// The certificate of each https origin.
std::vector<Check> CertificateChecks();

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_SERVER_CERTIFICATES_H_
