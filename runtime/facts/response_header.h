#ifndef PARALLAX_RUNTIME_FACTS_RESPONSE_HEADER_H_
#define PARALLAX_RUNTIME_FACTS_RESPONSE_HEADER_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::runtime {

// The values of `response_headers` with this lower-case name, joined with ", ". Empty if there is
// none, which says nothing about an observation from before `kFactLists`.
std::optional<std::string> ResponseHeader(const v1::PageObservation& seen, absl::string_view name);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_RESPONSE_HEADER_H_
