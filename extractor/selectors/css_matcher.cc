#include "extractor/selectors/css_matcher.h"

#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace parallax::extractor {
namespace {

using enum SimpleSelector::Kind;

// For each element, whether it is in the set.
using ElementSet = std::vector<bool>;

constexpr uint32_t kNone = ElementTree::kNone;

bool HasWord(absl::string_view list, absl::string_view word) {
  for (const absl::string_view found :
       absl::StrSplit(list, absl::ByAnyChar(" \t\n\r\f"), absl::SkipEmpty())) {
    if (found == word) return true;
  }
  return false;
}

bool Compares(absl::string_view found, char comparison, absl::string_view wanted) {
  switch (comparison) {
    case '=':
      return found == wanted;
    case '~':
      return HasWord(found, wanted);
    case '|':
      return absl::StartsWith(found, wanted) &&
             (found.size() == wanted.size() || found[wanted.size()] == '-');
    case '^':
      return !wanted.empty() && absl::StartsWith(found, wanted);
    case '$':
      return !wanted.empty() && absl::EndsWith(found, wanted);
    case '*':
      // Unlike `find`, this is linear for any text.
      return !wanted.empty() &&
             memmem(found.data(), found.size(), wanted.data(), wanted.size()) != nullptr;
    default:
      return true;
  }
}

bool ComparesInAnyCase(absl::string_view found, char comparison, absl::string_view wanted) {
  return Compares(absl::AsciiStrToLower(found), comparison, absl::AsciiStrToLower(wanted));
}

bool HasAttribute(const Element& element, const SimpleSelector& test) {
  for (const auto& [name, value] : element.attributes) {
    // SVG's attributes, such as viewBox, keep their capitals.
    if (!absl::EqualsIgnoreCase(name, test.name)) continue;
    return (test.ignores_case ? ComparesInAnyCase : Compares)(value, test.comparison, test.value);
  }
  return false;
}

bool IsInSeries(int64_t position, const SimpleSelector& test) {
  const int64_t distance = position - test.first;
  if (test.step == 0) return distance == 0;
  return distance % test.step == 0 && distance / test.step >= 0;
}

bool Repeats(char combinator) { return combinator == ' ' || combinator == '~'; }

class Matcher {
 public:
  explicit Matcher(const ElementTree& tree) : tree_(tree), size_(tree.size()) {}

  // With `is_relative`: the elements from which the selector finds any, as in :has.
  ElementSet Match(const SelectorList& list, bool is_relative) const {
    ElementSet matched(size_);
    for (const ComplexSelector& complex : list) {
      const ElementSet found = is_relative ? MatchStarts(complex) : MatchEnds(complex);
      for (uint32_t i = 0; i < size_; ++i) matched[i] = matched[i] || found[i];
    }
    return matched;
  }

 private:
  ElementSet MatchEnds(const ComplexSelector& complex) const {
    ElementSet set(size_, true);
    for (const CompoundSelector& compound : complex) {
      if (&compound != &complex.front()) set = StepRight(set, compound.combinator);
      for (const SimpleSelector& test : compound.tests) Narrow(test, set);
    }
    return set;
  }

  ElementSet MatchStarts(const ComplexSelector& complex) const {
    ElementSet set(size_, true);
    for (auto compound = complex.rbegin(); compound != complex.rend(); ++compound) {
      for (const SimpleSelector& test : compound->tests) Narrow(test, set);
      set = StepLeft(set, compound->combinator);
    }
    return set;
  }

  // It always has a lower number, so one pass in order follows a chain of them.
  uint32_t NextOnLeft(uint32_t number, char combinator) const {
    const bool goes_up = combinator == ' ' || combinator == '>';
    return goes_up ? tree_[number].parent : tree_[number].previous_sibling;
  }

  // The elements that the combinator leads to from any of `from`.
  ElementSet StepRight(const ElementSet& from, char combinator) const {
    ElementSet to(size_);
    for (uint32_t i = 0; i < size_; ++i) {
      const uint32_t left = NextOnLeft(i, combinator);
      to[i] = left != kNone && (from[left] || (Repeats(combinator) && to[left]));
    }
    return to;
  }

  // The elements from which the combinator leads to any of `to`.
  ElementSet StepLeft(const ElementSet& to, char combinator) const {
    ElementSet from(size_);
    for (uint32_t i = size_; i-- > 0;) {
      const uint32_t left = NextOnLeft(i, combinator);
      if (left != kNone && (to[i] || (Repeats(combinator) && from[i]))) from[left] = true;
    }
    return from;
  }

  void Narrow(const SimpleSelector& test, ElementSet& set) const {
    const auto keep_if = [&](const auto& passes) {
      for (uint32_t i = 0; i < size_; ++i) set[i] = set[i] && passes(i);
    };
    const auto keep_members = [&](const ElementSet& members) {
      keep_if([&](uint32_t i) { return members[i] != (test.kind == kNot); });
    };
    switch (test.kind) {
      case kType:
        return keep_if([&](uint32_t i) { return tree_[i].element.name == test.name; });
      case kAttribute:
        return keep_if([&](uint32_t i) { return HasAttribute(tree_[i].element, test); });
      case kEmpty:
        return keep_if([&](uint32_t i) {
          return tree_[i].end == i + 1 && tree_[i].text_begin == tree_[i].text_end;
        });
      case kPosition:
        return keep_members(AtPositions(test));
      case kLanguage:
        return keep_members(InLanguage(test.value));
      case kIs:
      case kNot:
      case kHas:
        return keep_members(Match(test.arguments, /*is_relative=*/test.kind == kHas));
    }
  }

  ElementSet AtPositions(const SimpleSelector& test) const {
    ElementSet set(size_);
    absl::flat_hash_map<std::pair<uint32_t, absl::string_view>, uint32_t> siblings_so_far;
    for (uint32_t visited = 0; visited < size_; ++visited) {
      const uint32_t i = test.from_end ? size_ - 1 - visited : visited;
      const absl::string_view type = test.of_type ? tree_[i].element.name : absl::string_view();
      set[i] = IsInSeries(++siblings_so_far[std::pair(tree_[i].parent, type)], test);
    }
    return set;
  }

  ElementSet InLanguage(absl::string_view language) const {
    ElementSet set(size_);
    for (uint32_t i = 0; i < size_; ++i) {
      const std::optional<absl::string_view> own = tree_[i].element.Find("lang");
      const uint32_t parent = tree_[i].parent;
      set[i] = own ? ComparesInAnyCase(*own, '|', language) : parent != kNone && set[parent];
    }
    return set;
  }

  const ElementTree& tree_;
  const uint32_t size_;
};

}  // namespace

std::vector<uint32_t> MatchCssSelector(const SelectorList& selector, const ElementTree& tree) {
  const ElementSet matched = Matcher(tree).Match(selector, /*is_relative=*/false);
  std::vector<uint32_t> numbers;
  for (uint32_t i = 0; i < tree.size(); ++i) {
    if (matched[i]) numbers.push_back(i);
  }
  return numbers;
}

}  // namespace parallax::extractor
