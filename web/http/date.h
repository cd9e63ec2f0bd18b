#ifndef PARALLAX_WEB_HTTP_DATE_H_
#define PARALLAX_WEB_HTTP_DATE_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace parallax::web {

// Both give times in the years 1 to 9999 only, which a protobuf Timestamp can hold.

// The three forms of RFC 9110, section 5.6.7, and the RFC 822 dates of RSS.
std::optional<absl::Time> ParseHttpDate(absl::string_view text);

// A W3C Datetime of any precision, as the start of the period. With no zone it is in UTC.
std::optional<absl::Time> ParseW3cDate(absl::string_view text);

// Whether `text` is written as that standard has it, if perhaps without a zone, and names a real
// time. `ParseW3cDate` takes more.
bool IsW3cDate(absl::string_view text);

}  // namespace parallax::web

#endif  // PARALLAX_WEB_HTTP_DATE_H_
