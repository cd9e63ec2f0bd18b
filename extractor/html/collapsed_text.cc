#include "extractor/html/collapsed_text.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "extractor/html/byte_block.h"

namespace parallax::extractor {
namespace {

ByteBlock LineBreaksIn(ByteBlock block) { return block == -1; }

ByteBlock GapsIn(ByteBlock block) {
  return (block == ' ') | (block == '\n') | (block == '\t') | (block == '\r') | (block == '\f') |
         LineBreaksIn(block);
}

// Moves `at` past whitespace and line breaks, and returns what stands for them.
char SkipGap(const char*& at) {
  uint32_t line_breaks = 0;
  for (int length = kBlockBytes; length == kBlockBytes; at += length) {
    const ByteBlock block = BlockAt(at);
    length = std::countr_one(BitsOf(GapsIn(block)));
    line_breaks |= BitsOf(LineBreaksIn(block)) & ((uint32_t{1} << length) - 1);
  }
  return line_breaks != 0 ? '\n' : ' ';
}

// How many bytes of the block at `at` are words with single spaces between them.
ptrdiff_t PhraseLength(const char* at) {
  const ByteBlock block = BlockAt(at);
  return FirstOf(GapsIn(block) & ((block != ' ') | GapsIn(BlockAt(at + 1))));
}

}  // namespace

absl::string_view CollapsedText::Finish() {
  static_assert(static_cast<int8_t>(kLineBreak) == -1);
  // A last gap ends the last phrase, and what follows keeps each block within the string.
  text_.push_back(kLineBreak);
  const size_t size = text_.size();
  text_.append(kBlockBytes + 1, '.');
  collapsed_.resize(text_.size());

  const char* at = text_.data();
  const char* const end = at + size;
  char* out = collapsed_.data();
  SkipGap(at);
  if (at == end) return "";
  while (at < end) {
    const ptrdiff_t length = PhraseLength(at);
    std::memcpy(out, at, kBlockBytes);
    at += length;
    out += length;
    if (length < kBlockBytes) *out++ = SkipGap(at);
  }
  return {collapsed_.data(), static_cast<size_t>(out - collapsed_.data()) - 1};
}

}  // namespace parallax::extractor
