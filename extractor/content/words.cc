#include "extractor/content/words.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>

#include "absl/strings/ascii.h"
#include "extractor/html/byte_block.h"

namespace parallax::extractor {
namespace {

constexpr size_t kSketchValues = 128;

// The finaliser of SplitMix64.
uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

bool IsWrittenWithoutSpaces(UChar32 c) {
  constexpr UChar32 kFirstThai = 0xE00;
  if (c < kFirstThai) return false;
  UErrorCode error = U_ZERO_ERROR;
  switch (uscript_getScript(c, &error)) {
    case USCRIPT_HAN:
    case USCRIPT_HIRAGANA:
    case USCRIPT_KATAKANA:
    case USCRIPT_THAI:
    case USCRIPT_LAO:
    case USCRIPT_KHMER:
    case USCRIPT_MYANMAR:
    case USCRIPT_TIBETAN:
      return true;
    default:
      return false;
  }
}

// Characters up to a space.
struct Run {
  absl::string_view text;
  // FNV-1a.
  uint64_t hash = 0xcbf29ce484222325;
  bool is_word = false;
  bool needs_segmenting = false;
};

constexpr uint8_t kInRun = 1;
constexpr uint8_t kInWord = 2;
// Zero for a space, and for all that is not ASCII.
constexpr auto kAsciiMeanings = [] {
  std::array<uint8_t, 256> table = {};
  for (size_t c = 0; c < 0x80; ++c) {
    if (c != ' ' && (c < '\t' || c > '\r')) table[c] = kInRun;
    if ((c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z')) table[c] |= kInWord;
  }
  return table;
}();

uint64_t Hashed(uint64_t hash, uint64_t character) { return (hash ^ character) * 0x100000001b3; }

// Takes the runs of ASCII that `text` starts with. `TakeRun` would make the same of them.
void HashAsciiWords(absl::string_view& text, std::vector<uint64_t>& hashes) {
  const char* const end = text.end();
  const char* start = text.begin();
  for (const char* at = start;; start = ++at) {
    uint64_t hash = Run().hash;
    uint8_t seen = 0;
    for (; at < end && kAsciiMeanings[static_cast<uint8_t>(*at)] != 0; ++at) {
      seen |= kAsciiMeanings[static_cast<uint8_t>(*at)];
      hash = Hashed(hash, static_cast<uint8_t>(*at));
    }
    if (at == end || !absl::ascii_isascii(*at)) break;
    if ((seen & kInWord) != 0) hashes.push_back(hash);
  }
  text.remove_prefix(static_cast<size_t>(start - text.begin()));
}

// Takes a run, which may be empty, and the space after it from the front of `text`.
Run TakeRun(absl::string_view& text) {
  Run run;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t end = 0;
  size_t next = 0;
  while (next < text.size()) {
    UChar32 c = 0;
    U8_NEXT_UNSAFE(bytes, next, c);
    if (c < 0x80) {
      if (absl::ascii_isspace(c)) break;
      run.is_word |= absl::ascii_isalnum(c);
    } else {
      if (u_isUWhiteSpace(c)) break;
      run.is_word = run.is_word || u_isalnum(c);
      run.needs_segmenting = run.needs_segmenting || IsWrittenWithoutSpaces(c);
    }
    run.hash = Hashed(run.hash, static_cast<uint64_t>(c));
    end = next;
  }
  run.text = text.substr(0, end);
  text = absl::ClippedSubstr(text, next);
  return run;
}

// False if ICU has no word rules, which leaves the run as one word.
bool HashSegments(absl::string_view run, std::vector<uint64_t>& hashes) {
  UErrorCode error = U_ZERO_ERROR;
  thread_local const icu::LocalUBreakIteratorPointer breaks(
      ubrk_open(UBRK_WORD, "", nullptr, 0, &error));
  if (breaks.isNull()) return false;
  const icu::LocalUTextPointer text(
      utext_openUTF8(nullptr, run.data(), static_cast<int64_t>(run.size()), &error));
  ubrk_setUText(breaks.getAlias(), text.getAlias(), &error);
  if (U_FAILURE(error)) return false;
  for (int32_t start = 0, end = 0; (end = ubrk_next(breaks.getAlias())) != UBRK_DONE; start = end) {
    absl::string_view segment = run.substr(start, end - start);
    if (const Run word = TakeRun(segment); word.is_word) hashes.push_back(word.hash);
  }
  return true;
}

// Takes a run from the front of `text`, and appends a hash of each of its words.
void HashRun(absl::string_view& text, std::vector<uint64_t>& hashes) {
  const Run run = TakeRun(text);
  if (run.needs_segmenting && HashSegments(run.text, hashes)) return;
  if (run.is_word) hashes.push_back(run.hash);
}

// With a bit for each byte, adding a run's letters to the run carries into the space after it.
size_t CountAsciiWords(absl::string_view text) {
  size_t count = 0;
  uint32_t carry = 0;
  for (; !text.empty(); text = absl::ClippedSubstr(text, kBlockBytes)) {
    const ByteBlock block = FirstBlockOf(text);
    const ByteBlock lower = block | ' ';
    const uint32_t spaces = BitsOf((block == ' ') | ((block >= '\t') & (block <= '\r')));
    const uint32_t letters =
        BitsOf(((block >= '0') & (block <= '9')) | ((lower >= 'a') & (lower <= 'z')));
    const uint32_t sum = static_cast<uint16_t>(~spaces) + letters + carry;
    count += std::popcount(sum & spaces);
    carry = sum >> kBlockBytes;
  }
  return count + carry;
}

}  // namespace

void HashWords(absl::string_view text, std::vector<uint64_t>& hashes) {
  while (!text.empty()) {
    HashAsciiWords(text, hashes);
    HashRun(text, hashes);
  }
}

size_t CountWords(absl::string_view text) {
  size_t ascii_words = 0;
  std::vector<uint64_t> others;
  while (!text.empty()) {
    size_t ascii = AsciiLength(text);
    while (ascii > 0 && !absl::ascii_isspace(text[ascii - 1])) --ascii;
    ascii_words += CountAsciiWords(text.substr(0, ascii));
    text.remove_prefix(ascii);
    HashRun(text, others);
  }
  return ascii_words + others.size();
}

// One-permutation MinHash: each triple is hashed once and competes in one of the bins, and an empty
// bin borrows from the next full one.
std::string SketchOf(absl::Span<const uint64_t> words) {
  if (words.size() < 3) return "";
  constexpr uint64_t kEmpty = std::numeric_limits<uint64_t>::max();
  std::array<uint64_t, kSketchValues> least;
  least.fill(kEmpty);
  for (size_t i = 2; i < words.size(); ++i) {
    const uint64_t triple =
        Mix(std::rotl(words[i - 2], 42) + std::rotl(words[i - 1], 21) + words[i]);
    uint64_t& bin = least[triple % kSketchValues];
    bin = std::min(bin, triple / kSketchValues);
  }
  std::string sketch;
  sketch.reserve(2 * kSketchValues);
  for (size_t bin = 0; bin < kSketchValues; ++bin) {
    size_t distance = 0;
    while (least[(bin + distance) % kSketchValues] == kEmpty) ++distance;
    const uint64_t value = Mix(least[(bin + distance) % kSketchValues] + distance);
    sketch.push_back(static_cast<char>(value));
    sketch.push_back(static_cast<char>(value >> 8));
  }
  return sketch;
}

}  // namespace parallax::extractor
