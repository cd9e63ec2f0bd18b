#include "extractor/html/stream/root_attributes.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace parallax::extractor {
namespace {

// Extraction reads none of these on <html> and <body>.
bool IsOfNoConsequence(const Attribute& attribute) {
  return HasToken("class dir style", attribute.name) || absl::StartsWith(attribute.name, "xmlns") ||
         absl::StartsWith(attribute.name, "data-");
}

}  // namespace

absl::Span<const Attribute> RootAttributes::Open(absl::Span<const Attribute> written) {
  for (const Attribute& attribute : written) AddIfNew(attribute);
  return attributes_;
}

bool RootAttributes::MeetLateTag(absl::Span<const Attribute> written) {
  for (const Attribute& attribute : written) {
    has_grown_ |= !IsOfNoConsequence(attribute) && AddIfNew(attribute);
  }
  return !has_grown_;
}

bool RootAttributes::AddIfNew(const Attribute& attribute) {
  if (std::ranges::count(attributes_, attribute.name, &Attribute::name) > 0) return false;
  attributes_.push_back(
      {texts_.emplace_back(attribute.name), texts_.emplace_back(attribute.value)});
  return true;
}

}  // namespace parallax::extractor
