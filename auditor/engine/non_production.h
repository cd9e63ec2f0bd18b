#ifndef PARALLAX_AUDITOR_ENGINE_NON_PRODUCTION_H_
#define PARALLAX_AUDITOR_ENGINE_NON_PRODUCTION_H_

#include "absl/strings/string_view.h"
#include "parallax/v1/finding.pb.h"

namespace parallax::auditor {

absl::string_view WithoutPort(absl::string_view host_and_port);

// Whether a host is local, has a private address, or is among the settings' staging hosts.
bool IsNonProduction(absl::string_view host_and_port, const v1::AuditSettings& settings);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_NON_PRODUCTION_H_
