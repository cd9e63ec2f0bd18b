#include "base/text/utf8.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace parallax::base {
namespace {

constexpr absl::string_view kReplacement = "\uFFFD";

bool IsContinuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

size_t AsciiLength(absl::string_view bytes) {
  size_t length = 0;
  std::array<uint64_t, 2> words;
  for (; length + sizeof(words) <= bytes.size(); length += sizeof(words)) {
    std::memcpy(words.data(), bytes.data() + length, sizeof(words));
    if (((words[0] | words[1]) & 0x8080808080808080) != 0) break;
  }
  while (length < bytes.size() && static_cast<uint8_t>(bytes[length]) < 0x80) ++length;
  return length;
}

struct Sequence {
  // Of the character, or of the longest start of one, which one U+FFFD replaces.
  size_t length;
  bool valid;
};

bool IsLead(uint8_t byte) { return byte >= 0xC2 && byte <= 0xF4; }

Sequence FirstSequence(absl::string_view bytes) {
  const auto lead = static_cast<uint8_t>(bytes[0]);
  if (!IsLead(lead)) return {1, lead < 0x80};
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (size_t i = 1; i < length; ++i) {
    if (i == bytes.size()) return {i, false};
    const auto byte = static_cast<uint8_t>(bytes[i]);
    if (byte < low || byte > high) return {i, false};
    low = 0x80;
    high = 0xBF;
  }
  return {length, true};
}

size_t ValidLength(absl::string_view bytes) {
  absl::string_view rest = bytes;
  while (!rest.empty()) {
    if (static_cast<uint8_t>(rest[0]) < 0x80) {
      rest.remove_prefix(AsciiLength(rest));
      continue;
    }
    const Sequence sequence = FirstSequence(rest);
    if (!sequence.valid) break;
    rest.remove_prefix(sequence.length);
  }
  return bytes.size() - rest.size();
}

// UTF-8 sorts as its code points do.
bool IsTerminalControl(absl::string_view character) {
  const auto within = [&](absl::string_view first, absl::string_view last) {
    return character >= first && character <= last;
  };
  return character < " " || within("\x7F", "\u009F") || character == "\u061C" ||
         within("\u200E", "\u200F") ||
         within("\u2028", "\u202E") ||  // NOLINT(misc-misleading-bidirectional)
         within("\u2066", "\u2069");    // NOLINT(misc-misleading-bidirectional)
}

}  // namespace

bool IsAscii(absl::string_view bytes) { return AsciiLength(bytes) == bytes.size(); }

bool IsValidUtf8(absl::string_view bytes) { return ValidLength(bytes) == bytes.size(); }

absl::string_view DropCutCharacter(absl::string_view bytes) {
  for (size_t length = 1; length <= std::min<size_t>(3, bytes.size()); ++length) {
    const size_t start = bytes.size() - length;
    if (!IsLead(static_cast<uint8_t>(bytes[start]))) continue;
    const Sequence last = FirstSequence(bytes.substr(start));
    return !last.valid && last.length == length ? bytes.substr(0, start) : bytes;
  }
  return bytes;
}

void AppendUtf8(char32_t code_point, std::string& out) {
  constexpr std::array<char32_t, 4> kLeadBits = {0x00, 0xC0, 0xE0, 0xF0};
  int rest = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out += static_cast<char>(kLeadBits[rest] | code_point >> (6 * rest));
  while (rest-- > 0) out += static_cast<char>(0x80 | (code_point >> (6 * rest) & 0x3F));
}

std::string RepairUtf8(absl::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (true) {
    const size_t valid = ValidLength(bytes);
    text.append(bytes.data(), valid);
    bytes.remove_prefix(valid);
    if (bytes.empty()) return text;
    text.append(kReplacement.data(), kReplacement.size());
    bytes.remove_prefix(FirstSequence(bytes).length);
  }
}

absl::string_view TruncateUtf8(absl::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && IsContinuation(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

std::string CollapseWhitespace(absl::string_view text) {
  std::string collapsed;
  collapsed.reserve(text.size());
  bool in_gap = false;
  for (const char c : text) {
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f') {
      in_gap = !collapsed.empty();
      continue;
    }
    if (in_gap) collapsed += ' ';
    in_gap = false;
    collapsed += c;
  }
  return collapsed;
}

std::string Printable(absl::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const Sequence sequence = FirstSequence(bytes);
    absl::string_view character = bytes.substr(0, sequence.length);
    if (!sequence.valid || IsTerminalControl(character)) character = kReplacement;
    text.append(character.data(), character.size());
    bytes.remove_prefix(sequence.length);
  }
  return text;
}

}  // namespace parallax::base
