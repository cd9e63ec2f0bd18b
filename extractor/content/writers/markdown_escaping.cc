#include "extractor/content/writers/markdown_escaping.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "extractor/html/byte_block.h"

namespace parallax::extractor {
namespace {

bool StartsLine(absl::string_view before) { return before.empty() || before.back() == '\n'; }

// Whether the line so far is a number, as that of a list's item.
bool FollowsLeadingNumber(absl::string_view before) {
  const size_t size = before.size();
  while (!before.empty() && absl::ascii_isdigit(before.back())) before.remove_suffix(1);
  return before.size() < size && StartsLine(before);
}

// Whether a character reference may start with "&" and `after`, given that anything may follow.
bool MayBeReference(absl::string_view after) {
  const auto end =
      std::ranges::find_if(after, [](char c) { return c != '#' && !absl::ascii_isalnum(c); });
  return end == after.end() || *end == ';';
}

// GitHub makes links of "scheme://" and "www.".
bool WouldAutolink(absl::string_view before, char c, absl::string_view after) {
  return c == ':' ? absl::StartsWith(after, "//") : c == '.' && absl::EndsWith(before, "www");
}

// A line break, and all that `NeedsEscape` or `WouldAutolink` may be true of.
ByteBlock MarksIn(ByteBlock block) {
  return AnyOf<'\n', '\\', '`', '*', '[', ']', '<', '~', '|', '_', '&', '#', '>', '+', '-', '=',
               ':', '.', ')'>(block);
}

ByteBlock UnsafeInDestination(ByteBlock block) {
  return (block <= ' ') | AnyOf<'\x7f', '<', '>', '\\', '|', '`', '"', '&', '(', ')'>(block);
}

// `after` is the rest of this piece of text, and anything may follow that.
bool NeedsEscape(absl::string_view before, char c, absl::string_view after, MarkdownPlace place) {
  const bool may_start_block = place == MarkdownPlace::kParagraph;
  switch (c) {
    case '\\':
    case '`':
    case '*':
    case '[':
    case ']':
    case '<':
    case '~':
    case '|':
      return true;
    case '_':
      return before.empty() || after.empty() || !absl::ascii_isalnum(before.back()) ||
             !absl::ascii_isalnum(after[0]);
    case '&':
      return MayBeReference(after);
    case '#':
      // At the end of a heading it would be a closing mark.
      return StartsLine(before) || (place == MarkdownPlace::kHeading &&
                                    (after.empty() || !absl::ascii_isalnum(after[0])));
    case '>':
    case '+':
    case '-':
    case '=':
      return may_start_block && StartsLine(before);
    case ':':
      return StartsLine(before);
    case '.':
    case ')':
      return may_start_block && (after.empty() || after[0] == ' ' || after[0] == '\n') &&
             FollowsLeadingNumber(before);
    default:
      return false;
  }
}

}  // namespace

void AppendEscaped(absl::string_view text, MarkdownPlace place, std::string& out, bool in_link) {
  while (true) {
    const size_t plain = FindByte(text, MarksIn);
    out.append(text.data(), plain);
    if (plain == text.size()) return;
    const char c = text[plain];
    text.remove_prefix(plain + 1);
    if (c == '\n') {
      out += place == MarkdownPlace::kParagraph ? "  \n" : " ";
      continue;
    }
    if (NeedsEscape(out, c, text, place) || (!in_link && WouldAutolink(out, c, text))) out += '\\';
    out += c;
  }
}

std::string AsDestination(std::string url) {
  if (FindByte(url, UnsafeInDestination) == url.size()) return url;
  const size_t last_semicolon = url.rfind(';');
  std::string out;
  for (size_t i = 0; i < url.size(); ++i) {
    const char c = url[i];
    if (!absl::ascii_isgraph(c) || absl::StrContains("<>\\|`\"", c)) {
      absl::StrAppendFormat(&out, "%%%02X", static_cast<unsigned char>(c));
    } else if (c == '&' && last_semicolon != std::string::npos && i < last_semicolon) {
      // Renderers decode character references here even after a backslash.
      out += "&amp;";
    } else {
      if (c == '(' || c == ')') out += '\\';
      out += c;
    }
  }
  return out;
}

std::string FenceFor(absl::string_view code, size_t least) {
  size_t run = 0;
  for (const char c : absl::ClippedSubstr(code, code.find('`'))) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

}  // namespace parallax::extractor
