#include "cli/flags/extractions.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/text/suggest.h"
#include "extractor/selectors/validation.h"

namespace parallax::cli {
namespace {

absl::StatusOr<v1::Extraction> ParseFlag(absl::string_view text) {
  const size_t sign = text.find('=');
  const absl::string_view name = absl::StripAsciiWhitespace(text.substr(0, sign));
  // The sign in a selector such as "a[rel=next]" follows no name.
  if (sign == absl::string_view::npos || name.empty() || absl::StrContains(name, '[')) {
    return UsageError("--extract takes NAME=CSS, as in price=.price, not \"", text, "\"");
  }
  v1::Extraction extraction;
  extraction.set_name(std::string(name));
  extraction.set_css(std::string(text.substr(sign + 1)));
  return extraction;
}

// The keys of a section are the fields of the message.
absl::Status SetKey(const ConfigEntry& entry, v1::Extraction& extraction) {
  const auto* field = v1::Extraction::descriptor()->FindFieldByName(entry.key);
  if (field == nullptr) {
    const std::vector<absl::string_view> keys = {"name", "css", "xpath", "regex", "attribute"};
    return UsageError(entry.place, ": [[extract]] has no setting \"", entry.written_key,
                      "\"; it takes ", base::OneOf(keys),
                      ", and flags go above the first [section]");
  }
  if (entry.values.size() != 1) return UsageError(entry.place, ": ", entry.key, " takes one value");
  v1::Extraction::GetReflection()->SetString(&extraction, field, entry.values[0]);
  return absl::OkStatus();
}

absl::StatusOr<v1::Extraction> ParseSection(const ConfigEntry& section) {
  v1::Extraction extraction;
  for (const ConfigEntry& entry : section.entries) RETURN_IF_ERROR(SetKey(entry, extraction));
  const absl::Status valid = extractor::ValidateExtraction(extraction);
  if (!valid.ok()) return UsageError(section.place, ": ", valid.message());
  return extraction;
}

}  // namespace

absl::StatusOr<google::protobuf::RepeatedPtrField<v1::Extraction>> ExtractionsOf(
    const Arguments& arguments) {
  google::protobuf::RepeatedPtrField<v1::Extraction> all;
  for (const std::string& text : arguments.List("extract")) {
    ASSIGN_OR_RETURN(*all.Add(), ParseFlag(text));
  }
  const int flags = all.size();
  for (const ConfigEntry& section : arguments.config_sections) {
    if (section.key != "extract") continue;
    ASSIGN_OR_RETURN(v1::Extraction extraction, ParseSection(section));
    const auto has_its_name = [&](const auto& flag) { return flag.name() == extraction.name(); };
    if (std::none_of(all.begin(), all.begin() + flags, has_its_name))
      all.Add(std::move(extraction));
  }
  RETURN_IF_ERROR(extractor::ValidateExtractions(all));
  return all;
}

}  // namespace parallax::cli
