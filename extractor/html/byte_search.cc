#include "extractor/html/byte_search.h"

#include <bit>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace parallax::extractor {
namespace {

// A test takes one signed byte or a vector of them, and leaves zero in those that fail it.
struct IsAnyOf {
  template <typename Bytes>
  [[gnu::always_inline]] void operator()(Bytes& x) const {
    x = Bytes((x == a) | (x == b) | (x == c));
  }

  int8_t a, b, c;
};

struct IsUnusual {
  template <typename Bytes>
  [[gnu::always_inline]] void operator()(Bytes& x) const {
    constexpr auto kC2 = static_cast<int8_t>(0xC2);
    constexpr auto kEF = static_cast<int8_t>(0xEF);
    // With a sign, the bytes from 0xEF up come just before the controls.
    x = Bytes(((x >= kEF) & (x < ' ') & (x != '\t') & (x != '\n') & (x != '\r')) | (x == '\x7F') |
              (x == kC2));
  }
};

template <typename Test>
const char* FindByByte(const char* at, const char* end, Test test) {
  for (; at < end; ++at) {
    auto byte = static_cast<int8_t>(*at);
    test(byte);
    if (byte != 0) break;
  }
  return at;
}

#ifdef __x86_64__
template <typename Test>
const char* FindWithSse2(const char* at, const char* end, Test test) {
  for (int8_t bytes [[gnu::vector_size(16)]]; end - at >= 16; at += 16) {
    std::memcpy(&bytes, at, sizeof(bytes));
    test(bytes);
    const auto hits = static_cast<uint32_t>(_mm_movemask_epi8(__m128i(bytes)));
    if (hits != 0) return at + std::countr_zero(hits);
  }
  return FindByByte(at, end, test);
}

template <typename Test>
[[gnu::target("avx2")]] const char* FindWithAvx2(const char* at, const char* end, Test test) {
  for (int8_t bytes [[gnu::vector_size(32)]]; end - at >= 32; at += 32) {
    std::memcpy(&bytes, at, sizeof(bytes));
    test(bytes);
    const auto hits = static_cast<uint32_t>(_mm256_movemask_epi8(__m256i(bytes)));
    if (hits != 0) return at + std::countr_zero(hits);
  }
  return FindByByte(at, end, test);
}
#endif

template <typename Test>
const char* Find(const char* at, const char* end, Test test, [[maybe_unused]] VectorWidth width) {
#ifdef __x86_64__
  if (width == VectorWidth::kAvx2) return FindWithAvx2(at, end, test);
  if (width == VectorWidth::kSse2) return FindWithSse2(at, end, test);
#endif
  return FindByByte(at, end, test);
}

}  // namespace

VectorWidth WidestVectors() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") ? VectorWidth::kAvx2 : VectorWidth::kSse2;
#else
  return VectorWidth::kNone;
#endif
}

const char* FindAnyOf(const char* at, const char* end, char a, char b, char c, VectorWidth width) {
  const IsAnyOf test = {static_cast<int8_t>(a), static_cast<int8_t>(b), static_cast<int8_t>(c)};
  return Find(at, end, test, width);
}

const char* FindUnusualByte(const char* at, const char* end, VectorWidth width) {
  return Find(at, end, IsUnusual{}, width);
}

}  // namespace parallax::extractor
