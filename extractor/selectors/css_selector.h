#ifndef PARALLAX_EXTRACTOR_SELECTORS_CSS_SELECTOR_H_
#define PARALLAX_EXTRACTOR_SELECTORS_CSS_SELECTOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::extractor {

struct CompoundSelector;
// "main > p.note", from left to right.
using ComplexSelector = std::vector<CompoundSelector>;
// The alternatives between commas.
using SelectorList = std::vector<ComplexSelector>;

// One test of an element. Classes and ids are tests of an attribute, and most pseudo-classes are
// spelled out in terms of these few.
struct SimpleSelector {
  enum class Kind : uint8_t { kType, kAttribute, kPosition, kEmpty, kLanguage, kIs, kNot, kHas };

  Kind kind = Kind::kType;
  // Of the element or the attribute, in lower case.
  std::string name;
  // One of "=~|^$*" for how the attribute compares with `value`; 0 if it need only be there.
  char comparison = 0;
  // An attribute's, or a language.
  std::string value;
  bool ignores_case = false;
  // The positions `step` * n + `first`, among all siblings or those of one type.
  int64_t step = 0;
  int64_t first = 0;
  bool from_end = false;
  bool of_type = false;
  SelectorList arguments;
};

struct CompoundSelector {
  // One of " >+~": how it stands to the compound before it, or in :has to the element tested.
  char combinator = ' ';
  // Empty for "*".
  std::vector<SimpleSelector> tests;
};

// Reads Selectors Level 3, and from Level 4 :is, :where, :has, lists in :not and the flags of an
// attribute's case. Pseudo-elements and namespace prefixes are refused. INVALID_ARGUMENT says what
// is wrong, and where.
absl::StatusOr<SelectorList> ParseCssSelector(absl::string_view text);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_CSS_SELECTOR_H_
