#ifndef PARALLAX_EXTRACTOR_HTML_BYTE_SEARCH_H_
#define PARALLAX_EXTRACTOR_HTML_BYTE_SEARCH_H_

#include <cstdint>

namespace parallax::extractor {

enum class VectorWidth : uint8_t { kNone, kSse2, kAvx2 };

// The widest instructions that this processor has.
VectorWidth WidestVectors();

// These return the first such byte from `at`, or `end`. `width` is at most `WidestVectors()`.
const char* FindAnyOf(const char* at, const char* end, char a, char b, char c, VectorWidth width);
// In UTF-8, a byte that may start a control character or a noncharacter. Tabs and line ends do not.
const char* FindUnusualByte(const char* at, const char* end, VectorWidth width);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_BYTE_SEARCH_H_
