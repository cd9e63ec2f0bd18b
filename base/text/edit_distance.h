#ifndef PARALLAX_BASE_TEXT_EDIT_DISTANCE_H_
#define PARALLAX_BASE_TEXT_EDIT_DISTANCE_H_

#include <cstddef>

#include "absl/strings/string_view.h"

namespace parallax::base {

// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`.
size_t EditDistance(absl::string_view a, absl::string_view b);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TEXT_EDIT_DISTANCE_H_
