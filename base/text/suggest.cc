#include "base/text/suggest.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text/edit_distance.h"

namespace parallax::base {

std::string DidYouMean(absl::string_view word, const std::vector<absl::string_view>& known,
                       absl::string_view prefix) {
  const std::string lower = absl::AsciiStrToLower(word);
  size_t least = std::max<size_t>(1, lower.size() / 3) + 1;
  absl::string_view nearest;
  for (const absl::string_view name : known) {
    const size_t distance = EditDistance(lower, name);
    if (distance < least) {
      least = distance;
      nearest = name;
    } else if (nearest.empty() && lower.size() >= 3 && absl::StrContains(name, lower)) {
      nearest = name;
    }
  }
  return nearest.empty() ? "" : absl::StrCat("; did you mean ", prefix, nearest, "?");
}

std::string OneOf(const std::vector<absl::string_view>& choices) {
  if (choices.size() < 2) return absl::StrJoin(choices, "");
  return absl::StrCat(absl::StrJoin(choices.begin(), choices.end() - 1, ", "), " or ",
                      choices.back());
}

}  // namespace parallax::base
