#include "web/markup/css_resources.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"

namespace parallax::web {
namespace {

constexpr size_t kNotFound = absl::string_view::npos;

bool IsNameByte(char c) {
  return absl::ascii_isalnum(c) || c == '-' || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

// The bytes that `CssReader` stops at.
bool IsDelimiter(char c) {
  static constexpr auto kIsDelimiter = [] {
    std::array<bool, 256> table = {};
    for (const unsigned char byte : {'/', '"', '\'', '@', '(', '\\', '{', '}', ';'})
      table[byte] = true;
    return table;
  }();
  return kIsDelimiter[static_cast<unsigned char>(c)];
}

bool EndsInNameUrl(absl::string_view text) {
  return absl::EndsWithIgnoreCase(text, "url") && (text.size() == 3 || !IsNameByte(text.end()[-4]));
}

// Follows the tokens of CSS Syntax Level 3 just far enough to tell a URL from a comment or a
// string.
class CssReader {
 public:
  CssReader(absl::string_view css, ResourceList& resources) : rest_(css), resources_(resources) {}

  void Read() {
    while (true) {
      const absl::string_view passed = TakeWhile([](char c) { return !IsDelimiter(c); });
      if (rest_.empty()) return;
      if (absl::ConsumePrefix(&rest_, "/*")) {
        SkipPast("*/");
      } else if (AtQuote()) {
        const std::string text = TakeString();
        if (prelude_ == Prelude::kImport) Add(text);
      } else if (absl::ConsumePrefix(&rest_, "@")) {
        BeginAtRule(TakeWhile(IsNameByte));
      } else if (absl::ConsumePrefix(&rest_, "(")) {
        if (EndsInNameUrl(passed)) Add(TakeUrl());
      } else {
        ReadPunctuation();
      }
    }
  }

 private:
  // The at-rule whose "{" or ";" has not come yet.
  enum class Prelude : uint8_t { kNone, kImport, kFontFace, kOther };

  bool AtQuote() const { return !rest_.empty() && (rest_.front() == '"' || rest_.front() == '\''); }

  char TakeByte() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  void SkipPast(absl::string_view end) {
    const size_t found = rest_.find(end);
    rest_.remove_prefix(found == kNotFound ? rest_.size() : found + end.size());
  }

  template <typename Predicate>
  absl::string_view TakeWhile(Predicate belongs) {
    const absl::string_view taken =
        rest_.substr(0, std::ranges::find_if_not(rest_, belongs) - rest_.begin());
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Call it after the backslash.
  void TakeEscape(std::string& text) {
    constexpr size_t kMaxDigits = 6;
    const absl::string_view digits =
        rest_.substr(0, kMaxDigits)
            .substr(0, rest_.substr(0, kMaxDigits).find_first_not_of("0123456789abcdefABCDEF"));
    uint32_t code_point = 0;
    if (absl::SimpleHexAtoi(digits, &code_point)) {
      rest_.remove_prefix(digits.size());
      if (!rest_.empty() && absl::ascii_isspace(rest_.front())) TakeByte();
      base::AppendUtf8(code_point == 0 || code_point > 0x10FFFF ? 0xFFFD : code_point, text);
    } else if (!rest_.empty() && !absl::ConsumePrefix(&rest_, "\r\n") &&
               !absl::ConsumePrefix(&rest_, "\n")) {
      text += TakeByte();
    }
  }

  // "" for one that a line break cuts short.
  std::string TakeString() {
    const char quote = TakeByte();
    std::string text;
    while (!rest_.empty()) {
      const char c = TakeByte();
      if (c == quote) break;
      if (c == '\n') return "";
      if (c == '\\') {
        TakeEscape(text);
      } else {
        text += c;
      }
    }
    return text;
  }

  // Call it after "url(". "" for one that browsers drop.
  std::string TakeUrl() {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    if (AtQuote()) return TakeString();
    std::string text;
    bool has_ended = false;
    bool is_bad = false;
    while (!rest_.empty()) {
      const char c = TakeByte();
      if (c == ')') return is_bad ? "" : text;
      if (absl::ascii_isspace(c)) {
        has_ended = true;
        continue;
      }
      is_bad |= has_ended || c == '"' || c == '\'' || c == '(';
      if (c == '\\') {
        TakeEscape(text);
      } else {
        text += c;
      }
    }
    return "";
  }

  void BeginAtRule(absl::string_view name) {
    if (absl::EqualsIgnoreCase(name, "import")) {
      prelude_ = Prelude::kImport;
    } else {
      prelude_ = absl::EqualsIgnoreCase(name, "font-face") ? Prelude::kFontFace : Prelude::kOther;
    }
  }

  void ReadPunctuation() {
    const char c = TakeByte();
    if (c == '\\' && !rest_.empty()) TakeByte();
    if (c == '{' && prelude_ == Prelude::kFontFace) font_choice_ = resources_.NewChoice();
    if (c == '}') font_choice_ = 0;
    if (c == '{' || c == '}' || c == ';') prelude_ = Prelude::kNone;
  }

  void Add(absl::string_view written) {
    v1::ResourceKind kind = font_choice_ != 0 ? v1::RESOURCE_KIND_FONT : v1::RESOURCE_KIND_IMAGE;
    if (prelude_ == Prelude::kImport) {
      kind = v1::RESOURCE_KIND_STYLESHEET;
      prelude_ = Prelude::kOther;
    } else if (prelude_ != Prelude::kNone) {
      // Nothing is loaded for @namespace or @supports.
      return;
    }
    resources_.Add(base::RepairUtf8(written), kind, v1::NAMED_BY_CSS, font_choice_);
  }

  absl::string_view rest_;
  ResourceList& resources_;
  Prelude prelude_ = Prelude::kNone;
  // 0 outside @font-face.
  uint32_t font_choice_ = 0;
};

}  // namespace

bool MayNameResources(absl::string_view css) {
  for (size_t at = css.find('('); at != kNotFound; at = css.find('(', at + 1)) {
    if (absl::EndsWithIgnoreCase(css.substr(0, at), "url")) return true;
  }
  for (size_t at = css.find('@'); at != kNotFound; at = css.find('@', at + 1)) {
    if (absl::StartsWithIgnoreCase(css.substr(at), "@import")) return true;
  }
  return false;
}

void AddCssResources(absl::string_view css, ResourceList& resources) {
  if (MayNameResources(css)) CssReader(css, resources).Read();
}

}  // namespace parallax::web
