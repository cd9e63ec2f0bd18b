#include "auditor/checks/redirects/chain_fault.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace parallax::auditor {

Fault ChainFault(const v1::PageObservation& seen, std::string message) {
  Fault fault = {.message = std::move(message)};
  std::string& chain = fault.evidence["chain"];
  for (const v1::RedirectHop& hop : seen.redirect_chain()) {
    absl::StrAppend(&chain, hop.url(), " (", hop.status_code(), ") → ");
  }
  chain += seen.url();
  if (seen.status_code() != 0) absl::StrAppend(&chain, " (", seen.status_code(), ")");
  if (seen.url() != seen.requested_url()) fault.related_urls = {seen.url()};
  return fault;
}

}  // namespace parallax::auditor
