#include "web/markup/srcset.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace parallax::web {
namespace {

constexpr absl::string_view kSpaces = " \t\n\f\r";
constexpr absl::string_view kSeparators = " \t\n\f\r,";

enum class Descriptor : uint8_t { kNone, kWidth, kDensity, kInvalid };

absl::string_view Take(size_t size, absl::string_view& text) {
  const absl::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

bool IsPositiveInteger(absl::string_view text) {
  return std::ranges::all_of(text, absl::ascii_isdigit) &&
         text.find_first_not_of('0') != absl::string_view::npos;
}

bool IsDensity(absl::string_view text) {
  double value = 0;
  return !text.empty() && text.front() != '+' && absl::ascii_isdigit(text.back()) &&
         absl::SimpleAtod(text, &value) && value >= 0;
}

Descriptor ReadDescriptors(absl::string_view text) {
  int widths = 0;
  int heights = 0;
  int densities = 0;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(kSpaces), absl::SkipEmpty())) {
    const absl::string_view number = word.substr(0, word.size() - 1);
    if (word.back() == 'w' && IsPositiveInteger(number)) {
      ++widths;
    } else if (word.back() == 'h' && IsPositiveInteger(number)) {
      ++heights;
    } else if (word.back() == 'x' && IsDensity(number)) {
      ++densities;
    } else {
      return Descriptor::kInvalid;
    }
  }
  if (widths + densities > 1 || heights > widths) return Descriptor::kInvalid;
  if (widths == 1) return Descriptor::kWidth;
  return densities == 1 ? Descriptor::kDensity : Descriptor::kNone;
}

// Where the next comma outside parentheses is.
size_t EndOfDescriptors(absl::string_view text) {
  bool in_parentheses = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ',' && !in_parentheses) return i;
    in_parentheses = in_parentheses ? text[i] != ')' : text[i] == '(';
  }
  return text.size();
}

}  // namespace

Srcset ParseSrcset(absl::string_view value) {
  Srcset srcset;
  bool has_width = false;
  bool has_density = false;
  while (true) {
    Take(value.find_first_not_of(kSeparators), value);
    if (value.empty()) break;
    absl::string_view url = Take(value.find_first_of(kSpaces), value);
    Descriptor descriptor = Descriptor::kNone;
    if (absl::EndsWith(url, ",")) {
      url = url.substr(0, url.find_last_not_of(',') + 1);
    } else {
      descriptor = ReadDescriptors(Take(EndOfDescriptors(value), value));
    }
    has_width |= descriptor == Descriptor::kWidth;
    has_density |= descriptor == Descriptor::kDensity;
    if (descriptor == Descriptor::kInvalid) {
      srcset.is_invalid = true;
    } else {
      srcset.urls.push_back(url);
    }
  }
  srcset.is_invalid |= has_width && has_density;
  return srcset;
}

}  // namespace parallax::web
