#include "runtime/facts/response_header.h"

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"

namespace parallax::runtime {

std::optional<std::string> ResponseHeader(const v1::PageObservation& seen, absl::string_view name) {
  std::optional<std::string> joined;
  for (const v1::ResponseHeader& header : seen.response_headers()) {
    if (header.name() != name) continue;
    joined = joined ? absl::StrCat(*joined, ", ", header.value()) : header.value();
  }
  return joined;
}

}  // namespace parallax::runtime
