#ifndef PARALLAX_WEB_SCHEMA_VOCABULARY_H_
#define PARALLAX_WEB_SCHEMA_VOCABULARY_H_

#include <optional>
#include <vector>

#include "absl/strings/string_view.h"

// The schema.org vocabulary, with its pending and retired terms. Names are case-sensitive.
namespace parallax::web::schema {

// "Product" for "https://schema.org/Product", over http or https, and "" for the vocabulary's own
// address. Nothing for any other text. The name need not exist.
std::optional<absl::string_view> NameIn(absl::string_view iri);

// Sorted.
const std::vector<absl::string_view>& Types();
const std::vector<absl::string_view>& Properties();
bool IsType(absl::string_view name);
bool IsProperty(absl::string_view name);

// Whether `type` is `ancestor` or descends from it.
bool IsA(absl::string_view type, absl::string_view ancestor);

// Known for EventStatusType, ItemAvailability and OfferItemCondition.
const std::vector<absl::string_view>& MembersOf(absl::string_view enumeration);

}  // namespace parallax::web::schema

#endif  // PARALLAX_WEB_SCHEMA_VOCABULARY_H_
