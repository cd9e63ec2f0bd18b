#include "base/text/units.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace parallax::base {
namespace {

std::optional<absl::Duration> UnitNamed(absl::string_view name) {
  if (name == "ms") return absl::Milliseconds(1);
  if (name == "s") return absl::Seconds(1);
  if (name == "m") return absl::Minutes(1);
  if (name == "h") return absl::Hours(1);
  if (name == "d") return absl::Hours(24);
  return std::nullopt;
}

absl::string_view TakeRun(absl::string_view& text, absl::string_view characters) {
  const absl::string_view run = text.substr(0, text.find_first_not_of(characters));
  text = absl::StripLeadingAsciiWhitespace(text.substr(run.size()));
  return run;
}

}  // namespace

std::optional<absl::Duration> ReadDuration(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text == "0") return absl::ZeroDuration();
  absl::Duration total;
  do {
    double amount = 0;
    if (!absl::SimpleAtod(TakeRun(text, "0123456789."), &amount)) return std::nullopt;
    const std::optional<absl::Duration> unit = UnitNamed(TakeRun(text, "dhms"));
    if (!unit) return std::nullopt;
    total += *unit * amount;
  } while (!text.empty());
  if (total > absl::Hours(24) * 36500) return std::nullopt;
  return total;
}

std::string RoughDuration(absl::Duration duration) {
  duration = std::max(duration, absl::ZeroDuration());
  const int64_t seconds = absl::ToInt64Seconds(duration);
  if (seconds < 10) return absl::StrFormat("%.1fs", absl::ToDoubleSeconds(duration));
  if (seconds < 60) return absl::StrCat(seconds, "s");
  if (seconds < 3600) return absl::StrFormat("%dm %02ds", seconds / 60, seconds % 60);
  return absl::StrFormat("%dh %02dm", seconds / 3600, seconds / 60 % 60);
}

std::string Grouped(uint64_t count) {
  if (count < 1000) return absl::StrCat(count);
  return absl::StrFormat("%s,%03d", Grouped(count / 1000), count % 1000);
}

std::string Counted(uint64_t count, absl::string_view noun) {
  return absl::StrCat(Grouped(count), " ", noun, count == 1 ? "" : "s");
}

std::string RoughBytes(uint64_t bytes) {
  if (bytes < 1000) return absl::StrCat(bytes, " B");
  constexpr std::array kUnits = {"kB", "MB", "GB", "TB"};
  double amount = static_cast<double>(bytes) / 1000;
  size_t unit = 0;
  for (; amount >= 999.95 && unit + 1 < kUnits.size(); ++unit) amount /= 1000;
  return absl::StrFormat("%.1f %s", amount, kUnits[unit]);
}

}  // namespace parallax::base
