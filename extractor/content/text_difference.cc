#include "extractor/content/text_difference.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text/utf8.h"
#include "extractor/content/words.h"

namespace parallax::extractor {
namespace {

constexpr size_t kMaxPassages = 3;
constexpr size_t kMaxPassageBytes = 300;

std::vector<uint64_t> SortedWords(absl::string_view text) {
  std::vector<uint64_t> words;
  HashWords(text, words);
  std::ranges::sort(words);
  return words;
}

// In text without spaces, any character can start a word.
bool IsWordBoundary(absl::string_view text, size_t place) {
  if (place == 0 || place == text.size()) return true;
  constexpr unsigned char kFirstLeadOfThai = 0xE0;
  return absl::ascii_isspace(text[place - 1]) || absl::ascii_isspace(text[place]) ||
         static_cast<unsigned char>(text[place]) >= kFirstLeadOfThai;
}

// So that a long block which differs in its middle shows that middle.
void TrimCommonEnds(absl::string_view& a, absl::string_view& b) {
  size_t start = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  while (!IsWordBoundary(a, start) || !IsWordBoundary(b, start)) --start;
  a.remove_prefix(start);
  b.remove_prefix(start);
  size_t end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  while (!IsWordBoundary(a, a.size() - end) || !IsWordBoundary(b, b.size() - end)) --end;
  a.remove_suffix(end);
  b.remove_suffix(end);
}

std::string PassagesOnlyIn(absl::string_view text, absl::string_view other) {
  absl::flat_hash_map<absl::string_view, int> unmatched;
  for (const absl::string_view line : absl::StrSplit(other, '\n')) {
    ++unmatched[absl::StripAsciiWhitespace(line)];
  }
  std::vector<absl::string_view> passages;
  for (absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    if (--unmatched[line] < 0) passages.push_back(line);
  }
  std::ranges::sort(passages, {}, [](absl::string_view line) {
    return std::pair(SIZE_MAX - line.size(), line.data());
  });
  passages.resize(std::min(passages.size(), kMaxPassages));
  std::ranges::sort(passages, {}, &absl::string_view::data);
  std::string shown;
  for (const absl::string_view passage : passages) {
    absl::StrAppend(&shown, shown.empty() ? "" : "\n",
                    base::TruncateUtf8(passage, kMaxPassageBytes),
                    passage.size() > kMaxPassageBytes ? "…" : "");
  }
  return shown;
}

}  // namespace

void CompareTexts(absl::string_view raw, absl::string_view rendered, v1::RenderFacts& facts) {
  if (raw == rendered) {
    facts.set_shared_word_count(CountWords(raw));
  } else {
    std::vector<uint64_t> shared;
    std::ranges::set_intersection(SortedWords(raw), SortedWords(rendered),
                                  std::back_inserter(shared));
    facts.set_shared_word_count(shared.size());
  }
  TrimCommonEnds(raw, rendered);
  facts.set_raw_only_text(PassagesOnlyIn(raw, rendered));
  facts.set_rendered_only_text(PassagesOnlyIn(rendered, raw));
}

}  // namespace parallax::extractor
