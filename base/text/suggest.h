#ifndef PARALLAX_BASE_TEXT_SUGGEST_H_
#define PARALLAX_BASE_TEXT_SUGGEST_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::base {

// The end of an error about an unknown `word`: "; did you mean PREFIXNAME?" with the nearest of
// `known`, or "" if none is near.
std::string DidYouMean(absl::string_view word, const std::vector<absl::string_view>& known,
                       absl::string_view prefix = "");

// "a, b or c".
std::string OneOf(const std::vector<absl::string_view>& choices);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TEXT_SUGGEST_H_
