#ifndef PARALLAX_BASE_TEXT_UNITS_H_
#define PARALLAX_BASE_TEXT_UNITS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace parallax::base {

// Reads "500ms", "1.5s", "1h30m", "7d" or "0". Empty for anything else, or beyond 100 years.
std::optional<absl::Duration> ReadDuration(absl::string_view text);

// Rounded for people: "0.4s", "12s", "3m 05s", "2h 10m".
std::string RoughDuration(absl::Duration duration);

// "12,345".
std::string Grouped(uint64_t count);

// "1 page", "1,200 pages".
std::string Counted(uint64_t count, absl::string_view noun);

// "870 B", "12.3 MB".
std::string RoughBytes(uint64_t bytes);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TEXT_UNITS_H_
