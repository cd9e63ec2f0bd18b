#ifndef PARALLAX_BASE_TEXT_UTF8_H_
#define PARALLAX_BASE_TEXT_UTF8_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace parallax::base {

bool IsAscii(absl::string_view bytes);
bool IsValidUtf8(absl::string_view bytes);

// `bytes` less the start of a character that they end in the middle of.
absl::string_view DropCutCharacter(absl::string_view bytes);

// `code_point` is a Unicode scalar value.
void AppendUtf8(char32_t code_point, std::string& out);

// Replaces what is not UTF-8 with U+FFFD. Text from the web passes here before a proto string.
std::string RepairUtf8(absl::string_view bytes);

// The longest prefix of UTF-8 `text` within `max_bytes` that ends between two characters.
absl::string_view TruncateUtf8(absl::string_view text, size_t max_bytes);

// Trims ASCII whitespace, and turns each run of it into one space.
std::string CollapseWhitespace(absl::string_view text);

// Repairs `bytes`, and replaces control characters and bidirectional overrides with U+FFFD, so that
// a terminal shows them as one line of plain text.
std::string Printable(absl::string_view bytes);

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TEXT_UTF8_H_
