#include "extractor/selectors/validation.h"

#include <cstddef>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "extractor/selectors/css_selector.h"
#include "extractor/selectors/xpath.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxTextBytes = 4096;
constexpr int kMaxOfOneKind = 100;

template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::Status ValidateText(absl::string_view label, absl::string_view text) {
  if (text.empty()) return Invalid(label, " is empty");
  if (text.size() > kMaxTextBytes) return Invalid(label, " has over ", kMaxTextBytes, " bytes");
  if (absl::StrContains(text, '\0')) return Invalid(label, " has a null character");
  return absl::OkStatus();
}

absl::Status ValidateCss(const std::string& text) { return ParseCssSelector(text).status(); }

absl::Status ValidateRegex(const std::string& text) {
  const RE2 regex(text, RE2::Quiet);
  return regex.ok() ? absl::OkStatus() : Invalid(regex.error());
}

absl::Status ValidateQuery(absl::string_view label, const std::string& text,
                           absl::Status (*validate)(const std::string&)) {
  RETURN_IF_ERROR(ValidateText(label, text));
  const absl::Status valid = validate(text);
  return valid.ok() ? valid : Invalid(label, " \"", text, "\" is not valid: ", valid.message());
}

absl::Status ValidateCount(absl::string_view flag, int count) {
  if (count <= kMaxOfOneKind) return absl::OkStatus();
  return Invalid(flag, " is given ", count, " times, and the limit is ", kMaxOfOneKind);
}

absl::Status ValidateCssList(absl::string_view flag,
                             const google::protobuf::RepeatedPtrField<std::string>& list) {
  RETURN_IF_ERROR(ValidateCount(flag, list.size()));
  for (const std::string& text : list) RETURN_IF_ERROR(ValidateQuery(flag, text, ValidateCss));
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateExtraction(const v1::Extraction& extraction) {
  RETURN_IF_ERROR(ValidateText("the name of an extraction", extraction.name()));
  const std::string label = absl::StrCat("extract \"", extraction.name(), "\": ");
  if (extraction.has_css() + extraction.has_xpath() + extraction.has_regex() != 1) {
    return Invalid(label, "give exactly one of css, xpath and regex");
  }
  if (extraction.has_attribute()) {
    if (extraction.has_regex()) return Invalid(label, "attribute does not go with regex");
    RETURN_IF_ERROR(ValidateText(label + "attribute", extraction.attribute()));
  }
  if (extraction.has_css()) return ValidateQuery(label + "css", extraction.css(), ValidateCss);
  return extraction.has_xpath() ? ValidateQuery(label + "xpath", extraction.xpath(), ValidateXPath)
                                : ValidateQuery(label + "regex", extraction.regex(), ValidateRegex);
}

absl::Status ValidateExtractions(const google::protobuf::RepeatedPtrField<v1::Extraction>& list) {
  RETURN_IF_ERROR(ValidateCount("extract", list.size()));
  absl::flat_hash_set<absl::string_view> names;
  for (const v1::Extraction& extraction : list) {
    RETURN_IF_ERROR(ValidateExtraction(extraction));
    if (!names.insert(extraction.name()).second) {
      return Invalid("two extractions are named \"", extraction.name(), "\"");
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateSelectors(const v1::CrawlOptions& options) {
  RETURN_IF_ERROR(ValidateCssList("content-selector", options.content_selector()));
  RETURN_IF_ERROR(ValidateCssList("drop-selector", options.drop_selector()));
  return ValidateExtractions(options.extractions());
}

}  // namespace parallax::extractor
