#ifndef PARALLAX_EXTRACTOR_CONTENT_SELECTION_LEXICON_H_
#define PARALLAX_EXTRACTOR_CONTENT_SELECTION_LEXICON_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace parallax::extractor {

// The first eight bytes of a word in lower case, the first of them lowest. Any number is "0".
using Term = uint64_t;

// Appends the terms at the start of a text or of a list of classes. A capital after a small letter
// starts a word.
void AppendTerms(absl::string_view text, std::vector<Term>& terms);

// How much each term speaks for main content, or against it.
class Lexicon {
 public:
  // `entries` is terms and their weights in turn, with spaces between them.
  explicit Lexicon(absl::string_view entries);

  // Log-odds, with 0 for terms that say nothing.
  float Weigh(absl::Span<const Term> terms) const;

 private:
  absl::flat_hash_map<Term, int> weights_;
};

struct Lexicons {
  static const Lexicons& Trained();

  // For the text of a block, and for the classes and id of an element.
  Lexicon words;
  Lexicon names;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_SELECTION_LEXICON_H_
