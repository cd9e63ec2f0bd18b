#include "extractor/content/chunks/prose_cuts.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "extractor/content/writers/markdown_escaping.h"

namespace parallax::extractor {
namespace {

constexpr size_t kNone = absl::string_view::npos;

// A token is an escape, a code span, a link, an image, or else one character.
enum class Unit { kLine, kSentence, kWord, kToken };

absl::string_view FirstEscapeOrCode(absl::string_view text) {
  if (text[0] == '\\' && text.size() > 1 && absl::ascii_ispunct(text[1])) return text.substr(0, 2);
  if (text[0] != '`') return FirstCharacter(text);
  const absl::string_view fence = text.substr(0, text.find_first_not_of('`'));
  const size_t closing = text.find(fence, fence.size());
  return closing == kNone ? text.substr(0, 1) : text.substr(0, closing + fence.size());
}

// The size of what `text` starts with, from `open` to the `close` that matches it; 0 if none does.
size_t SizeOfBrackets(absl::string_view text, char open, char close) {
  if (text.empty() || text[0] != open) return 0;
  size_t depth = 0;
  for (size_t at = 0; at < text.size(); at += FirstEscapeOrCode(text.substr(at)).size()) {
    if (text[at] == open) ++depth;
    if (text[at] == close && --depth == 0) return at + 1;
  }
  return 0;
}

absl::string_view FirstToken(absl::string_view text) {
  const size_t start = absl::StartsWith(text, "![") ? 1 : 0;
  const size_t label = SizeOfBrackets(text.substr(start), '[', ']');
  const size_t target = label == 0 ? 0 : SizeOfBrackets(text.substr(start + label), '(', ')');
  return target == 0 ? FirstEscapeOrCode(text) : text.substr(0, start + label + target);
}

bool EndsSentence(absl::string_view text, absl::string_view rest) {
  if (rest[0] != ' ') {
    return absl::EndsWith(text, "。") || absl::EndsWith(text, "！") || absl::EndsWith(text, "？");
  }
  const size_t last = text.find_last_not_of("*\"')");
  return last != kNone && absl::StrContains(".!?", text[last]);
}

absl::string_view FirstUnit(absl::string_view text, Unit unit) {
  size_t size = FirstToken(text).size();
  const auto ends = [&] {
    if (unit == Unit::kSentence) return EndsSentence(text.substr(0, size), text.substr(size));
    return unit == Unit::kToken || text[size] == ' ';
  };
  while (size < text.size() && !ends()) size += FirstToken(text.substr(size)).size();
  return text.substr(0, size);
}

void AddUnit(absl::string_view separator, absl::string_view text, Unit unit, PiecePacker& packer);

void AddLongToken(absl::string_view separator, absl::string_view token, PiecePacker& packer) {
  if (token[0] == '`' && token.size() > 1) {
    std::string escaped;
    AppendEscaped(token, MarkdownPlace::kCell, escaped);
    return AddUnit(separator, escaped, Unit::kLine, packer);
  }
  const absl::string_view first = FirstCharacter(token);
  packer.Add(separator, first);
  AddUnit("", token.substr(first.size()), Unit::kLine, packer);
}

void AddUnit(absl::string_view separator, absl::string_view text, Unit unit, PiecePacker& packer) {
  if (text.empty()) return;
  if (packer.Fits(text)) return packer.Add(separator, text);
  if (unit == Unit::kToken) return AddLongToken(separator, text, packer);
  const auto smaller = static_cast<Unit>(static_cast<int>(unit) + 1);
  while (!text.empty()) {
    const absl::string_view part = FirstUnit(text, smaller);
    AddUnit(separator, part, smaller, packer);
    text.remove_prefix(part.size());
    separator = text.substr(0, text.find_first_not_of(' '));
    text.remove_prefix(separator.size());
  }
}

}  // namespace

void AddProse(absl::string_view separator, absl::string_view line, PiecePacker& packer) {
  AddUnit(separator, absl::StripAsciiWhitespace(line), Unit::kLine, packer);
}

}  // namespace parallax::extractor
