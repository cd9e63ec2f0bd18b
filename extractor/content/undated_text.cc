#include "extractor/content/undated_text.h"

#include <unicode/dtfmtsym.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <cstdint>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"

namespace parallax::extractor {
namespace {

using Symbols = icu::DateFormatSymbols;
using WordSet = absl::flat_hash_set<std::string>;

constexpr const char* kLanguages[] = {"en", "en_GB", "ar", "cs", "da", "de", "el", "es", "fi",
                                      "fr", "hu",    "id", "it", "ja", "ko", "nb", "nl", "pl",
                                      "pt", "ro",    "ru", "sv", "tr", "uk", "zh"};

// Visits each run of letters, in lower case.
void ForEachWord(const icu::UnicodeString& text,
                 absl::FunctionRef<void(const std::string&)> visit) {
  std::string word;
  for (int32_t start = 0, end = 0; start < text.length(); start = text.moveIndex32(end, 1)) {
    for (end = start; end < text.length() && u_isalpha(text.char32At(end));) {
      end = text.moveIndex32(end, 1);
    }
    if (end == start) continue;
    word.clear();
    visit(icu::UnicodeString(text, start, end - start).foldCase().toUTF8String(word));
  }
}

void AddNames(const icu::UnicodeString* names, int32_t count, WordSet& words) {
  for (const icu::UnicodeString& name : std::span(names, count)) {
    ForEachWord(name, [&](const std::string& word) { words.insert(word); });
  }
}

WordSet DateWords() {
  WordSet words = {"st", "nd", "rd", "th", "er"};
  for (const char* language : kLanguages) {
    UErrorCode error = U_ZERO_ERROR;
    const Symbols symbols(icu::Locale(language), error);
    if (U_FAILURE(error)) continue;
    for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
      for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
        int32_t count = 0;
        const icu::UnicodeString* months = symbols.getMonths(count, context, width);
        AddNames(months, count, words);
        const icu::UnicodeString* weekdays = symbols.getWeekdays(count, context, width);
        AddNames(weekdays, count, words);
      }
    }
  }
  return words;
}

}  // namespace

std::string UndatedTextHash(absl::string_view text) {
  static const WordSet& date_words = *new WordSet(DateWords());
  std::string kept;
  ForEachWord(icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())}),
              [&](const std::string& word) {
                if (!date_words.contains(word)) absl::StrAppend(&kept, word, " ");
              });
  return base::Sha256Hex(kept);
}

}  // namespace parallax::extractor
