#ifndef PARALLAX_BASE_VERSION_H_
#define PARALLAX_BASE_VERSION_H_

#include "absl/strings/string_view.h"

namespace parallax::base {

inline constexpr absl::string_view kVersion = "0.1.0";

}  // namespace parallax::base

#endif  // PARALLAX_BASE_VERSION_H_
