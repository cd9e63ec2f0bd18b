#ifndef PARALLAX_EXTRACTOR_HTML_BYTE_BLOCK_H_
#define PARALLAX_EXTRACTOR_HTML_BYTE_BLOCK_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// Sixteen signed bytes, which are compared all at once: `(block == '<') | (block == '&')`. Most
// names, values and texts end within one block, and finding where then takes no branch.
using ByteBlock [[gnu::vector_size(16)]] = int8_t;
inline constexpr ptrdiff_t kBlockBytes = sizeof(ByteBlock);

inline ByteBlock BlockAt(const char* at) {
  ByteBlock block;
  std::memcpy(&block, at, sizeof(block));
  return block;
}

// A bit for each byte that passed a comparison, the first byte's lowest.
inline uint32_t PortableBitsOf(ByteBlock passed) {
  static_assert(std::endian::native == std::endian::little);
  const auto gather = [](uint64_t half) {
    return static_cast<uint32_t>((half & 0x8080808080808080) * 0x0002040810204081 >> 56);
  };
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(passed);
  return gather(low) | gather(high) << 8;
}

inline uint32_t BitsOf(ByteBlock passed) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(__m128i(passed)));
#else
  return PortableBitsOf(passed);
#endif
}

// The place of the first byte that passed, or `kBlockBytes`.
inline ptrdiff_t FirstOf(ByteBlock passed) {
  return std::countr_zero(BitsOf(passed) | uint32_t{1} << kBlockBytes);
}

// The first bytes of `text`, and zeros where it has too few.
inline ByteBlock FirstBlockOf(absl::string_view text) {
  if (text.size() >= sizeof(ByteBlock)) return BlockAt(text.data());
  ByteBlock block = {};
  text.copy(reinterpret_cast<char*>(&block), text.size());
  return block;
}

// The place of the first byte of `text` that passes `compare`, or its size.
template <typename Compare>
size_t FindByte(absl::string_view text, Compare compare) {
  for (size_t at = 0; at < text.size(); at += kBlockBytes) {
    const ptrdiff_t first = FirstOf(compare(FirstBlockOf(text.substr(at))));
    if (first < kBlockBytes) return std::min(at + first, text.size());
  }
  return text.size();
}

// How many of the first bytes of `text` are ASCII.
inline size_t AsciiLength(absl::string_view text) {
  return FindByte(text, [](ByteBlock block) { return block < 0; });
}

// Passes the bytes that are among these.
template <char... kBytes>
ByteBlock AnyOf(ByteBlock block) {
  return ((block == kBytes) | ...);
}

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_BYTE_BLOCK_H_
