#include "web/url/fragment.h"

#include "absl/strings/match.h"

namespace parallax::web {

bool NamesAnAnchor(absl::string_view fragment) {
  return !fragment.empty() && fragment[0] != '/' && fragment[0] != '!' &&
         !absl::EqualsIgnoreCase(fragment, "top") && !absl::StrContains(fragment, '=') &&
         !absl::StartsWith(fragment, ":~:");
}

}  // namespace parallax::web
