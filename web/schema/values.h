#ifndef PARALLAX_WEB_SCHEMA_VALUES_H_
#define PARALLAX_WEB_SCHEMA_VALUES_H_

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/civil_time.h"

// The forms that schema.org asks of values. Each function takes any text.
namespace parallax::web::schema {

// An ISO 8601 year, month, week or day that exists, perhaps with a time and a zone. A space may
// stand for the "T". Gives the last day of that period, as it is written.
std::optional<absl::CivilDay> LastDayOf(absl::string_view text);

// The same, or an interval with such a date at one end or both.
bool IsDateOrInterval(absl::string_view text);

// An ISO 8601 time of day, with or without a zone.
bool IsTime(absl::string_view text);

// An ISO 8601 duration, such as "PT1H30M".
bool IsDuration(absl::string_view text);

// Digits with at most one decimal point.
bool IsPlainNumber(absl::string_view text);

// An ISO 4217 code of any time, BTC or ETH, in any case.
bool IsCurrency(absl::string_view text);

}  // namespace parallax::web::schema

#endif  // PARALLAX_WEB_SCHEMA_VALUES_H_
