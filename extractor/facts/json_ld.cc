#include "extractor/facts/json_ld.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/text/utf8.h"

namespace parallax::extractor {
namespace {

// Bounds the recursion here and in all that read the block later.
constexpr int kMaxDepth = 64;
constexpr size_t kExcerptBytes = 24;

// The code unit of a "\uXXXX" at the start of `text`.
std::optional<uint32_t> UnicodeEscape(absl::string_view text) {
  if (text.size() < 6 || !absl::StartsWith(text, "\\u")) return std::nullopt;
  uint32_t unit = 0;
  const char* const end = text.data() + 6;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

void AppendUtf8(uint32_t code_point, std::string& text) {
  char bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code_point);
  text.append(bytes, length);
}

// Checks JSON while copying it without whitespace. Each method returns false after an error.
class JsonCopier {
 public:
  explicit JsonCopier(absl::string_view text) : text_(text), rest_(text) {
    json_.reserve(text.size());
  }

  // `type` gets the first @type.
  bool Document(std::string& type) {
    SkipSpace();
    if (Peek() != '{' && Peek() != '[') return Fail("expected an object or an array");
    if (!Value(0, {.node_type = &type})) return false;
    SkipSpace();
    return rest_.empty() || Fail("expected the end of the block");
  }

  std::string& json() { return json_; }
  const std::string& error() const { return error_; }

 private:
  // Where to put what a value, or the first item of an array, says. Null if it is of no interest.
  struct Wanted {
    // The @type of an object.
    std::string* node_type = nullptr;
    // The text of a string.
    std::string* text = nullptr;
  };

  bool Value(int depth, Wanted wanted) {
    SkipSpace();
    switch (Peek()) {
      case '{':
        return CanNest(depth) && Object(depth + 1, wanted.node_type);
      case '[':
        return CanNest(depth) && Array(depth + 1, wanted);
      case '"':
        if (!String()) return false;
        if (wanted.text != nullptr && wanted.text->empty()) *wanted.text = string_;
        return true;
      default:
        return Take("true") || Take("false") || Take("null") || Number();
    }
  }

  bool Object(int depth, std::string* type) {
    Take("{");
    if (TakeAfterSpace("}")) return true;
    std::string own_type;
    std::string graph_type;
    do {
      SkipSpace();
      if (Peek() != '"') return Fail("expected a name in double quotes");
      if (!String()) return false;
      const Wanted wanted = {.node_type = string_ == "@graph" ? &graph_type : nullptr,
                             .text = string_ == "@type" ? &own_type : nullptr};
      if (!TakeAfterSpace(":")) return Fail("expected ':'");
      if (!Value(depth, wanted)) return false;
    } while (TakeAfterSpace(","));
    if (type != nullptr && type->empty()) *type = own_type.empty() ? graph_type : own_type;
    return Take("}") || Fail("expected ',' or '}'");
  }

  bool Array(int depth, Wanted wanted) {
    Take("[");
    if (TakeAfterSpace("]")) return true;
    do {
      if (!Value(depth, wanted)) return false;
    } while (TakeAfterSpace(","));
    return Take("]") || Fail("expected ',' or ']'");
  }

  // Leaves the decoded text in `string_`.
  bool String() {
    Take("\"");
    string_.clear();
    while (true) {
      const auto special = std::find_if(rest_.begin(), rest_.end(), [](unsigned char c) {
        return c == '"' || c == '\\' || c < ' ';
      });
      const auto plain = static_cast<size_t>(special - rest_.begin());
      string_.append(rest_.data(), plain);
      Copy(plain);
      if (Take("\"")) return true;
      if (rest_.empty()) return Fail("a string does not end");
      if (Peek() != '\\') return Fail("a line break or control character in a string");
      if (!Escape()) return Fail("an invalid escape");
    }
  }

  bool Escape() {
    constexpr absl::string_view kWritten = "\"\\/bfnrt";
    constexpr absl::string_view kMeant = "\"\\/\b\f\n\r\t";
    if (rest_.size() < 2) return false;
    if (const size_t index = kWritten.find(rest_[1]); index != absl::string_view::npos) {
      string_.push_back(kMeant[index]);
      Copy(2);
      return true;
    }
    const std::optional<uint32_t> unit = UnicodeEscape(rest_);
    if (!unit) return false;
    const uint32_t next = UnicodeEscape(rest_.substr(6)).value_or(0);
    if (!U16_IS_SURROGATE(*unit)) {
      AppendUtf8(*unit, string_);
      Copy(6);
    } else if (U16_IS_LEAD(*unit) && U16_IS_TRAIL(next)) {
      AppendUtf8(U16_GET_SUPPLEMENTARY(*unit, next), string_);
      Copy(12);
    } else {
      AppendUtf8(0xFFFD, string_);
      json_ += "\\ufffd";
      rest_.remove_prefix(6);
    }
    return true;
  }

  bool Number() {
    Take("-");
    if (!Take("0") && !Digits()) return Fail("expected a value");
    if (Take(".") && !Digits()) return Fail("expected a digit");
    if (!Take("e") && !Take("E")) return true;
    if (!Take("+")) Take("-");
    return Digits() || Fail("expected a digit");
  }

  bool Digits() {
    size_t count = 0;
    while (count < rest_.size() && absl::ascii_isdigit(rest_[count])) ++count;
    Copy(count);
    return count > 0;
  }

  bool CanNest(int depth) {
    return depth < kMaxDepth || Fail(absl::StrCat("nested more than ", kMaxDepth, " deep"));
  }

  char Peek() const { return rest_.empty() ? '\0' : rest_.front(); }

  void SkipSpace() {
    while (Peek() == ' ' || Peek() == '\n' || Peek() == '\t' || Peek() == '\r') {
      rest_.remove_prefix(1);
    }
  }

  void Copy(size_t bytes) {
    json_.append(rest_.data(), bytes);
    rest_.remove_prefix(bytes);
  }

  bool Take(absl::string_view token) {
    if (!absl::StartsWith(rest_, token)) return false;
    Copy(token.size());
    return true;
  }

  bool TakeAfterSpace(absl::string_view token) {
    SkipSpace();
    return Take(token);
  }

  bool Fail(absl::string_view why) {
    const auto line = 1 + std::count(text_.begin(), text_.end() - rest_.size(), '\n');
    const std::string excerpt = base::CollapseWhitespace(base::TruncateUtf8(rest_, kExcerptBytes));
    error_ = absl::StrCat("line ", line, ": ", why,
                          excerpt.empty() ? ", at the end" : ", at: ", excerpt);
    return false;
  }

  absl::string_view text_;
  absl::string_view rest_;
  std::string json_;
  std::string string_;
  std::string error_;
};

}  // namespace

v1::StructuredDataBlock ReadJsonLd(absl::string_view text) {
  v1::StructuredDataBlock block;
  block.set_raw("{}");
  if (absl::StripAsciiWhitespace(text).empty()) {
    block.set_is_blank(true);
    return block;
  }
  JsonCopier copier(text);
  std::string type;
  if (!copier.Document(type)) {
    block.set_parse_error(copier.error());
    return block;
  }
  std::string& json = copier.json();
  block.set_type(std::move(type));
  block.set_raw(json.front() == '[' ? absl::StrCat("{\"@graph\":", json, "}") : std::move(json));
  return block;
}

}  // namespace parallax::extractor
