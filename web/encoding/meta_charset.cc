#include "web/encoding/meta_charset.h"

#include <algorithm>
#include <cstddef>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace parallax::web {
namespace {

constexpr size_t kNotFound = absl::string_view::npos;
constexpr size_t kPrescanBytes = 1024;

bool IsSpace(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f'; }
bool IsQuote(char c) { return c == '"' || c == '\''; }
bool EndsName(char c) { return IsSpace(c) || c == '/' || c == '>'; }

template <typename Predicate>
absl::string_view TakeUntil(absl::string_view& text, Predicate stop) {
  const absl::string_view taken =
      text.substr(0, std::find_if(text.begin(), text.end(), stop) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

void SkipSpace(absl::string_view& text) {
  TakeUntil(text, [](char c) { return !IsSpace(c); });
}

// Removes all up to and including `closer`, and returns what preceded it. Empty if it never comes.
absl::string_view TakeThrough(absl::string_view& text, absl::string_view closer) {
  const size_t end = text.find(closer);
  const absl::string_view taken = text.substr(0, end == kNotFound ? 0 : end);
  text.remove_prefix(end == kNotFound ? text.size() : end + closer.size());
  return taken;
}

// A quoted value, or a bare one that ends at a space or at `end`.
absl::string_view TakeValue(absl::string_view& text, char end) {
  SkipSpace(text);
  if (text.empty() || !IsQuote(text[0])) {
    return TakeUntil(text, [end](char c) { return IsSpace(c) || c == end; });
  }
  const absl::string_view quote = text.substr(0, 1);
  text.remove_prefix(1);
  return TakeThrough(text, quote);
}

struct Attribute {
  absl::string_view name;
  absl::string_view value;
};

// Empty at the tag's ">" or the end of the text.
std::optional<Attribute> TakeAttribute(absl::string_view& text) {
  TakeUntil(text, [](char c) { return !IsSpace(c) && c != '/'; });
  if (text.empty() || text[0] == '>') return std::nullopt;
  // A name may start with an equals sign.
  const absl::string_view start = text;
  text.remove_prefix(1);
  const size_t length = 1 + TakeUntil(text, [](char c) { return EndsName(c) || c == '='; }).size();
  SkipSpace(text);
  return Attribute{start.substr(0, length),
                   absl::ConsumePrefix(&text, "=") ? TakeValue(text, '>') : ""};
}

// The encoding named by `key`=LABEL somewhere in `text`.
const Encoding* EncodingAfter(absl::string_view key, absl::string_view text) {
  while (!text.empty()) {
    if (!absl::StartsWithIgnoreCase(text, key)) {
      text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(key.size());
    SkipSpace(text);
    if (absl::ConsumePrefix(&text, "=")) return FindEncoding(TakeValue(text, ';'));
  }
  return nullptr;
}

// Reads the attributes of a <meta>. The first of each name counts.
const Encoding* TakeMeta(absl::string_view& text) {
  std::optional<absl::string_view> charset;
  std::optional<absl::string_view> content;
  std::optional<absl::string_view> pragma;
  while (const std::optional<Attribute> attribute = TakeAttribute(text)) {
    const auto& [name, value] = *attribute;
    if (!charset && absl::EqualsIgnoreCase(name, "charset")) charset = value;
    if (!content && absl::EqualsIgnoreCase(name, "content")) content = value;
    if (!pragma && absl::EqualsIgnoreCase(name, "http-equiv")) pragma = value;
  }
  if (text.empty()) return nullptr;
  if (charset) return FindEncoding(*charset);
  if (!content || !pragma || !absl::EqualsIgnoreCase(*pragma, "content-type")) return nullptr;
  return EncodingAfter("charset", *content);
}

// Skips the content of an element in which a "<meta" is only text.
void SkipRawText(absl::string_view tag, absl::string_view& text) {
  for (const absl::string_view raw : {"script", "style", "textarea", "title", "xmp"}) {
    if (tag.size() != raw.size() || !absl::EqualsIgnoreCase(tag, raw)) continue;
    do {
      TakeThrough(text, "</");
    } while (!text.empty() && !absl::StartsWithIgnoreCase(text, raw));
  }
}

const Encoding* FirstMeta(absl::string_view text, bool skip_raw_text) {
  for (TakeThrough(text, "<"); !text.empty(); TakeThrough(text, "<")) {
    if (absl::StartsWith(text, "!--")) {
      TakeThrough(text, "-->");
      continue;
    }
    const bool closing = absl::ConsumePrefix(&text, "/");
    if (text.empty() || !absl::ascii_isalpha(text[0])) {
      if (closing || text[0] == '!' || text[0] == '?') TakeThrough(text, ">");
      continue;
    }
    const absl::string_view tag = TakeUntil(text, EndsName);
    if (!closing && absl::EqualsIgnoreCase(tag, "meta")) {
      if (const Encoding* encoding = TakeMeta(text)) return encoding;
    }
    while (TakeAttribute(text)) {
    }
    if (skip_raw_text && !closing) SkipRawText(tag, text);
  }
  return nullptr;
}

}  // namespace

const Encoding* DeclaredEncoding(absl::string_view html) {
  if (absl::StartsWith(html, {"<\0?\0x\0", 6})) return FindEncoding("UTF-16LE");
  if (absl::StartsWith(html, {"\0<\0?\0x", 6})) return FindEncoding("UTF-16BE");
  // HTML's prescan looks even into scripts. A later <meta> counts only if the parser would meet it.
  const Encoding* encoding = FirstMeta(html.substr(0, kPrescanBytes), /*skip_raw_text=*/false);
  if (encoding == nullptr) encoding = FirstMeta(html, /*skip_raw_text=*/true);
  if (encoding == nullptr && absl::StartsWith(html, "<?xml")) {
    encoding = EncodingAfter("encoding", TakeThrough(html, ">"));
  }
  if (encoding == nullptr) return nullptr;
  // A declaration that could be read as ASCII is not in UTF-16.
  if (encoding->form == Encoding::Form::kUtf16) return FindEncoding("UTF-8");
  return encoding->name == "x-user-defined" ? FindEncoding("windows-1252") : encoding;
}

}  // namespace parallax::web
