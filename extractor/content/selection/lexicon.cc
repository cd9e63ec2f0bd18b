#include "extractor/content/selection/lexicon.h"

#include <cmath>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace parallax::extractor {
namespace {

#include "extractor/content/selection/lexicon_data.inc"

// The same in train.py.
constexpr float kWeightUnit = 32;
constexpr size_t kReadBytes = 240;

bool IsSmallLetter(char c) { return (c >= 'a' && c <= 'z') || (c & 0x80) != 0; }
bool IsCapital(char c) { return c >= 'A' && c <= 'Z'; }

Term TermOf(absl::string_view word) {
  Term term = 0;
  for (size_t i = 0; i < word.size() && i < sizeof(Term); ++i) {
    term |= Term{static_cast<uint8_t>(absl::ascii_tolower(word[i]))} << 8 * i;
  }
  return term;
}

}  // namespace

void AppendTerms(absl::string_view text, std::vector<Term>& terms) {
  text = text.substr(0, kReadBytes);
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    while (at < text.size() && IsCapital(text[at])) ++at;
    while (at < text.size() && IsSmallLetter(text[at])) ++at;
    if (at > begin) {
      terms.push_back(TermOf(text.substr(begin, at - begin)));
    } else if (absl::ascii_isdigit(text[at++])) {
      while (at < text.size() && absl::ascii_isdigit(text[at])) ++at;
      terms.push_back('0');
    }
  }
}

Lexicon::Lexicon(absl::string_view entries) {
  const std::vector<absl::string_view> parts = absl::StrSplit(entries, ' ', absl::SkipEmpty());
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    if (int weight = 0; absl::SimpleAtoi(parts[i + 1], &weight))
      weights_[TermOf(parts[i])] = weight;
  }
}

float Lexicon::Weigh(absl::Span<const Term> terms) const {
  int sum = 0;
  for (const Term term : terms) {
    if (const auto found = weights_.find(term); found != weights_.end()) sum += found->second;
  }
  return sum == 0 ? 0 : sum / kWeightUnit / std::sqrt(static_cast<float>(terms.size()));
}

const Lexicons& Lexicons::Trained() {
  static const auto& trained = *new Lexicons{.words = Lexicon(kWords), .names = Lexicon(kNames)};
  return trained;
}

}  // namespace parallax::extractor
