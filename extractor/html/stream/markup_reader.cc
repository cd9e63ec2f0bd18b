#include "extractor/html/stream/markup_reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "extractor/html/byte_block.h"
#include "extractor/html/gumbo/gumbo_lookup.h"
#include "extractor/html/gumbo/tag_scanner.h"

namespace parallax::extractor {
namespace {

using enum MarkupToken::Type;

// Finding duplicates among them takes quadratic time.
constexpr size_t kMaxAttributes = 256;
// More than the name of any character.
constexpr size_t kMaxReferenceBytes = 40;
// A longer number may overflow in Gumbo.
constexpr size_t kMaxNumericBytes = 10;

// What a byte means in the name of a tag or an attribute.
constexpr uint8_t kEndsName = 1;
constexpr uint8_t kIsEquals = 2;
constexpr uint8_t kIsUpper = 4;
constexpr auto kNameBytes = [] {
  std::array<uint8_t, 256> table = {};
  for (const char c : {' ', '\t', '\n', '\f', '\r', '/', '>'}) table[c] = kEndsName;
  table['='] = kIsEquals;
  for (size_t c = 'A'; c <= 'Z'; ++c) table[c] = kIsUpper;
  return table;
}();

uint8_t MeaningInName(char c) { return kNameBytes[static_cast<uint8_t>(c)]; }

absl::string_view Between(const char* begin, const char* end) {
  return {begin, static_cast<size_t>(end - begin)};
}

bool IsLetter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }

// The first `length` of the eight bytes at `at`, which are at least one, as a number.
uint64_t Packed(const char* at, size_t length) {
  uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof(bytes));
  return bytes << 8 * (sizeof(bytes) - length);
}

// The length of the control character or noncharacter that `text` starts with, or 0.
size_t ForbiddenLength(absl::string_view text) {
  const auto byte = [text](size_t i) { return static_cast<uint8_t>(text[i]); };
  if (byte(0) < 0x80) return (byte(0) < ' ' && !IsHtmlSpace(text[0])) || byte(0) == 0x7F ? 1 : 0;
  if (byte(0) == 0xC2) return byte(1) < 0xA0 ? 2 : 0;
  if (byte(0) == 0xEF) {
    const bool in_arabic_block = byte(1) == 0xB7 && byte(2) >= 0x90 && byte(2) <= 0xAF;
    return in_arabic_block || (byte(1) == 0xBF && byte(2) >= 0xBE) ? 3 : 0;
  }
  return byte(0) >= 0xF0 && (byte(1) & 0xF) == 0xF && byte(2) == 0xBF && byte(3) >= 0xBE ? 4 : 0;
}

const char* FindForbidden(const char* at, const char* end, VectorWidth width) {
  at = FindUnusualByte(at, end, width);
  while (at < end && ForbiddenLength(Between(at, end)) == 0) {
    at = FindUnusualByte(at + 1, end, width);
  }
  return at;
}

}  // namespace

MarkupReader::MarkupReader(absl::string_view html, TagRules& rules)
    : html_(html), at_(html.data()), end_(at_ + html.size()), rules_(rules) {
  has_forbidden_ = FindForbidden(at_, end_, width_) != end_;
  is_unsure_ = has_forbidden_ && absl::StrContains(html, '\0');
}

MarkupToken::Type MarkupReader::Next() {
  if (is_unsure_) return kUnsure;
  if (at_ == end_) return kEnd;
  scratch_used_ = 0;
  token_.offset = static_cast<size_t>(at_ - html_.data());
  if (*at_ != '<') return ReadText();
  if (end_ - at_ < 3) return kUnsure;
  if (IsLetter(at_[1])) return ReadTag(kStartTag);
  if (at_[1] == '/' && IsLetter(at_[2])) return ReadTag(kEndTag);
  if (at_[1] == '/' || at_[1] == '!' || at_[1] == '?') return ReadComment();
  token_.text = Take(1);
  return kText;
}

[[gnu::always_inline]] inline MarkupToken::Type MarkupReader::ReadTag(MarkupToken::Type type) {
  at_ += type == kEndTag ? 2 : 1;
  token_.rule = &ReadTagName();
  token_.attributes.clear();
  token_.is_bare = at_ < end_ && *at_ == '>';
  token_.is_self_closing = !token_.is_bare && ReadAttributes(token_.attributes);
  if (token_.is_bare) ++at_;
  return is_unsure_ ? kUnsure : type;
}

MarkupToken::Type MarkupReader::ReadText() {
  token_.text = ReadUpTo('<', Place::kText);
  return is_unsure_ ? kUnsure : kText;
}

MarkupToken::Type MarkupReader::ReadComment() {
  const absl::string_view rest = Between(at_, end_);
  // Gumbo counts this as part of the next token.
  if (absl::StartsWith(rest, "</>")) return kUnsure;
  const size_t length = absl::StartsWith(rest, "<!--") ? CommentLength(rest) : rest.find('>') + 1;
  if (length == 0) return kUnsure;
  at_ += length;
  return absl::StartsWith(rest, "<![CDATA[") ? kCdata : kComment;
}

MarkupToken::Type MarkupReader::NextRawText() {
  const TagRule& rule = *token_.rule;
  const absl::string_view written = TagScanner(Between(at_, end_)).SkipRawText(rule.name);
  at_ += written.size();
  if (Next() != kEndTag) return kUnsure;
  if (rule.group == TagGroup::kNoscript) {
    token_.text = written;
  } else {
    const bool has_references = rule.kind.tag == Tag::kTitle || rule.name == "textarea";
    token_.text = Decoded(written, has_references ? Place::kText : Place::kRawText);
  }
  return is_unsure_ ? kUnsure : kText;
}

std::vector<Attribute> MarkupReader::AttributesAt(size_t offset) {
  const char* const resume = std::exchange(at_, html_.data() + offset + 1);
  std::vector<Attribute> attributes;
  ReadTagName();
  ReadAttributes(attributes);
  at_ = resume;
  return attributes;
}

[[gnu::always_inline]] inline const TagRule& MarkupReader::ReadTagName() {
  if (end_ - at_ < kBlockBytes) return rules_.Of(ReadName(kEndsName));
  const ByteBlock block = BlockAt(at_);
  const auto length = static_cast<size_t>(FirstOf((block == '>') | (block == ' ')));
  if (length > sizeof(uint64_t)) return rules_.Of(ReadName(kEndsName));
  const uint64_t written = Packed(at_, length);
  // This factor gives each common name a place of its own.
  RecentTag& recent = recent_tags_[(written ^ written >> 32) * 0xae4ecf4b2ad9a40b >> 56];
  if (recent.written == written) {
    at_ += length;
    return *recent.rule;
  }
  const TagRule& rule = rules_.Of(ReadName(kEndsName));
  if (rule.name.size() == length) recent = {written, &rule};
  return rule;
}

// Its first byte may be any.
absl::string_view MarkupReader::ReadName(uint8_t ends) {
  const char* at = at_ + 1;
  uint8_t seen = MeaningInName(*at_);
  while (at < end_ && (MeaningInName(*at) & ends) == 0) seen |= MeaningInName(*at++);
  const absl::string_view name = Take(static_cast<size_t>(at - at_));
  return (seen & kIsUpper) != 0 || has_forbidden_ ? Lowered(name) : name;
}

// Reads the rest of a tag, and returns whether that ends in "/>".
bool MarkupReader::ReadAttributes(std::vector<Attribute>& attributes) {
  bool after_slash = false;
  while (at_ < end_ && attributes.size() < kMaxAttributes) {
    const char c = *at_;
    if (MeaningInName(c) == kEndsName) {
      ++at_;
      if (c == '>') return after_slash;
    } else if (!ReadUsualAttribute(attributes)) {
      ReadAttribute(attributes);
    }
    after_slash = c == '/';
  }
  is_unsure_ = true;
  return false;
}

// Most are a short name in small letters, "=" and a value in double quotes.
inline bool MarkupReader::ReadUsualAttribute(std::vector<Attribute>& attributes) {
  if (end_ - at_ < kBlockBytes + 2) return false;
  const ByteBlock block = BlockAt(at_);
  const ptrdiff_t length = FirstOf(((block < 'a') | (block > 'z')) & (block != '-'));
  if (length == 0 || at_[length] != '=' || at_[length + 1] != '"') return false;
  const absl::string_view name = Take(static_cast<size_t>(length));
  at_ += 2;
  const absl::string_view value = ReadQuoted('"');
  if (!Element{.attributes = attributes}.Find(name)) attributes.emplace_back() = {name, value};
  return true;
}

void MarkupReader::ReadAttribute(std::vector<Attribute>& attributes) {
  const absl::string_view name = ReadName(kEndsName | kIsEquals);
  SkipSpaces();
  const bool has_value = at_ < end_ && *at_ == '=';
  const absl::string_view value = has_value ? ReadValue() : "";
  if (!Element{.attributes = attributes}.Find(name)) attributes.push_back({name, value});
}

absl::string_view MarkupReader::ReadValue() {
  ++at_;
  SkipSpaces();
  if (at_ < end_ && (*at_ == '"' || *at_ == '\'')) return ReadQuoted(*at_++);
  const char* const begin = at_;
  while (at_ < end_ && !IsHtmlSpace(*at_) && *at_ != '>') ++at_;
  return Decoded(Between(begin, at_), Place::kAttribute);
}

inline absl::string_view MarkupReader::ReadQuoted(char quote) {
  const absl::string_view value = ReadUpTo(quote, Place::kAttribute);
  if (at_ < end_) ++at_;
  return value;
}

inline absl::string_view MarkupReader::ReadUpTo(char delimiter, Place place) {
  if (end_ - at_ > kBlockBytes && !has_forbidden_) {
    const ByteBlock block = BlockAt(at_);
    const ptrdiff_t length =
        FirstOf((block == static_cast<int8_t>(delimiter)) | (block == '&') | (block == '\r'));
    if (at_[length] == delimiter) return Take(static_cast<size_t>(length));
  }
  return ReadFarUpTo(delimiter, place);
}

absl::string_view MarkupReader::ReadFarUpTo(char delimiter, Place place) {
  const char* const begin = at_;
  at_ = FindAnyOf(begin, end_, delimiter, '&', '\r', width_);
  if (!has_forbidden_ && (at_ == end_ || *at_ == delimiter)) return Between(begin, at_);
  at_ = FindAnyOf(at_, end_, delimiter, delimiter, delimiter, width_);
  return Decoded(Between(begin, at_), place);
}

void MarkupReader::SkipSpaces() {
  while (at_ < end_ && IsHtmlSpace(*at_)) ++at_;
}

absl::string_view MarkupReader::Lowered(absl::string_view name) {
  is_unsure_ |= has_forbidden_ && FindForbidden(name.begin(), name.end(), width_) != name.end();
  std::string& lowered = NewScratch().append(name.data(), name.size());
  absl::AsciiStrToLower(&lowered);
  return lowered;
}

absl::string_view MarkupReader::Decoded(absl::string_view written, Place place) {
  const char* const end = written.end();
  const char reference = place == Place::kRawText ? '\r' : '&';
  const auto find_change = [&](const char* from) {
    return FindAnyOf(from, end, reference, '\r', '\r', width_);
  };
  const char* at = written.begin();
  const char* change = find_change(at);
  if (change == end && !has_forbidden_) return written;
  std::string& out = NewScratch();
  while (true) {
    const char* const stop = has_forbidden_ ? FindForbidden(at, change, width_) : change;
    out.append(at, static_cast<size_t>(stop - at));
    if (stop == end) return out;
    const absl::string_view rest = Between(stop, end);
    if (*stop == '&') {
      at = stop + AppendReference(rest, place, out);
    } else if (*stop == '\r') {
      out += '\n';
      at = stop + (absl::StartsWith(rest, "\r\n") ? 2 : 1);
    } else {
      out += "\uFFFD";
      at = stop + ForbiddenLength(rest);
    }
    if (at > change) change = find_change(at);
  }
}

size_t MarkupReader::AppendReference(absl::string_view rest, Place place, std::string& out) {
  const bool is_numeric = absl::StartsWith(rest, "&#");
  const size_t limit = std::min(rest.size(), kMaxReferenceBytes);
  size_t length = is_numeric ? 2 : 1;
  while (length < limit && absl::ascii_isalnum(rest[length])) ++length;
  is_unsure_ |= (is_numeric && length > kMaxNumericBytes) || rest.begin() + length == end_;
  const char next = length < rest.size() ? rest[length] : ' ';
  const bool in_attribute = place == Place::kAttribute;
  // As in "?a=1&copy=2".
  if (is_unsure_ || length == 1 || (in_attribute && !is_numeric && next == '=')) {
    out += '&';
    return 1;
  }
  if (next == ';') ++length;
  out += DecodeReference(rest.substr(0, length), in_attribute);
  return length;
}

std::string& MarkupReader::NewScratch() {
  if (scratch_used_ == scratch_.size()) scratch_.emplace_back();
  std::string& scratch = scratch_[scratch_used_++];
  scratch.clear();
  return scratch;
}

}  // namespace parallax::extractor
