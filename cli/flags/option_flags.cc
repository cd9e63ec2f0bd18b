#include "cli/flags/option_flags.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "cli/flags/extractions.h"
#include "cli/input/seed_url.h"
#include "coordinator/project/option_field.h"
#include "extractor/selectors/validation.h"
#include "web/url/userinfo.h"

namespace parallax::cli {
namespace {

using coordinator::OptionField;

FlagType TypeOf(const OptionField& field) {
  switch (field.type()) {
    case OptionField::Type::kSwitch:
      return FlagType::kSwitch;
    case OptionField::Type::kChoice:
      return FlagType::kChoice;
    case OptionField::Type::kCount:
      return FlagType::kCount;
    case OptionField::Type::kDuration:
      return FlagType::kDuration;
    case OptionField::Type::kText:
      break;
  }
  return FlagType::kText;
}

Flag FlagOf(const OptionField& field) {
  const v1::Flag& declared = field.flag();
  const Repeat repeat = declared.comma_separated() ? Repeat::kWithCommas : Repeat::kYes;
  return {.name = field.name(),
          .letter = declared.letter().empty() ? '\0' : declared.letter()[0],
          .type = TypeOf(field),
          .placeholder = declared.placeholder(),
          .choices = {field.choices().begin(), field.choices().end()},
          .min = declared.min(),
          .max = field.max(),
          .repeat = field.is_repeated() ? repeat : Repeat::kNo,
          .default_value = declared.default_value(),
          .help = declared.help()};
}

// An unquoted header leaves its value among the operands, where it might pass for a host name. So
// an empty value is refused, and headers are checked before the operands.
absl::Status CheckHeader(absl::string_view header) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(header, absl::MaxSplits(':', 1));
  const auto in_token = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("!#$%&'*+-.^_`|~", c);
  };
  if (parts.first.empty() || !std::ranges::all_of(parts.first, in_token) ||
      absl::StripAsciiWhitespace(parts.second).empty()) {
    return UsageError("--header takes 'Name: value', in quotes");
  }
  if (!coordinator::IsOneLine(parts.second)) {
    return UsageError("the value of --header ", parts.first,
                      " holds a line break or control character");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::OriginMapping> ParseMapping(const std::string& text) {
  const std::pair<absl::string_view, absl::string_view> sides =
      absl::StrSplit(text, absl::MaxSplits('=', 1));
  const absl::StatusOr<web::Url> production = ParseSeed(sides.first);
  const absl::StatusOr<web::Url> preview = ParseSeed(sides.second);
  if (!production.ok() || !preview.ok() || production->path_and_query() != "/" ||
      preview->path_and_query() != "/") {
    return UsageError(
        "--map-origin takes two origins, as in https://shop.example=http://localhost:3000",
        ", not \"", web::HidePassword(text), "\"");
  }
  v1::OriginMapping mapping;
  // Unlike an origin, these keep a password, for the coordinator to seal.
  mapping.set_production(std::string(absl::StripSuffix(production->href(), "/")));
  mapping.set_preview(std::string(absl::StripSuffix(preview->href(), "/")));
  return mapping;
}

absl::Status RunCustomParsers(const Arguments& arguments, v1::CrawlOptions& options) {
  for (const std::string& header : arguments.List("header")) {
    RETURN_IF_ERROR(CheckHeader(header));
    options.add_headers(header);
  }
  for (const std::string& mapping : arguments.List("map-origin")) {
    ASSIGN_OR_RETURN(*options.add_map_origins(), ParseMapping(mapping));
  }
  ASSIGN_OR_RETURN(*options.mutable_extractions(), ExtractionsOf(arguments));
  return absl::OkStatus();
}

}  // namespace

std::vector<Flag> OptionFlags(v1::FlagGroup group) {
  std::vector<Flag> flags;
  for (const OptionField& field : OptionField::All()) {
    if (field.flag().group() == group) flags.push_back(FlagOf(field));
  }
  return flags;
}

absl::StatusOr<v1::CrawlOptions> CrawlOptionsOf(const Arguments& arguments) {
  v1::CrawlOptions options;
  RETURN_IF_ERROR(RunCustomParsers(arguments, options));
  for (const OptionField& field : OptionField::All()) {
    if (field.flag().custom_parser()) continue;
    for (const std::string& value : arguments.List(field.name())) {
      if (!field.Parse(value, options)) return UsageError("--", field.name(), " has a wrong value");
    }
    if (const absl::Status valid = field.Validate(options); !valid.ok()) {
      return UsageError("--", valid.message());
    }
  }
  if (const absl::Status valid = extractor::ValidateSelectors(options); !valid.ok()) {
    return UsageError("--", valid.message());
  }
  return options;
}

}  // namespace parallax::cli
