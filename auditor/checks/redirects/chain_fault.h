#ifndef PARALLAX_AUDITOR_CHECKS_REDIRECTS_CHAIN_FAULT_H_
#define PARALLAX_AUDITOR_CHECKS_REDIRECTS_CHAIN_FAULT_H_

#include <string>

#include "auditor/engine/reporter.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// A fault with the whole chain of redirects as its evidence.
Fault ChainFault(const v1::PageObservation& seen, std::string message);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_REDIRECTS_CHAIN_FAULT_H_
