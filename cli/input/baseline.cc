#include "cli/input/baseline.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace parallax::cli {

absl::StatusOr<Baseline> ParseBaseline(absl::string_view text, absl::string_view name) {
  Baseline baseline;
  size_t number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    const auto record = nlohmann::json::parse(line.begin(), line.end(), /*cb=*/nullptr,
                                              /*allow_exceptions=*/false);
    const auto id = record.find("findingId");
    if (id == record.end() || !id->is_string()) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, ":", number, ": ",
          record.is_object() ? "the record has no findingId" : "the line is not one JSON object",
          "; a baseline is what `export findings --format jsonl` writes"));
    }
    baseline.insert(id->get<std::string>());
  }
  return baseline;
}

}  // namespace parallax::cli
