#include "extractor/html/gumbo/tag_scanner.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "extractor/html/element.h"

namespace parallax::extractor {
namespace {

constexpr size_t kNone = absl::string_view::npos;

bool EndsName(char c) { return IsHtmlSpace(c) || c == '/' || c == '>'; }

bool StartsWithLetter(absl::string_view text) {
  return !text.empty() && absl::ascii_isalpha(text[0]);
}

}  // namespace

size_t CommentLength(absl::string_view markup) {
  // "<!-->" is a whole comment, but "<!--!>" is not.
  for (size_t at = markup.find('>'); at != kNone; at = markup.find('>', at + 1)) {
    const absl::string_view comment = markup.substr(0, at + 1);
    if (absl::EndsWith(comment, "-->") || absl::EndsWith(comment.substr(4), "--!>")) return at + 1;
  }
  return markup.size();
}

std::optional<WrittenTag> TagScanner::Next(bool in_foreign_content) {
  for (size_t begin = html_.find('<', at_); begin != kNone; begin = html_.find('<', at_)) {
    at_ = begin + 1;
    const absl::string_view rest = html_.substr(at_);
    if (rest.empty()) break;
    if (StartsWithLetter(rest)) return ReadTag(begin, false);
    if (rest[0] == '/' && StartsWithLetter(rest.substr(1))) return ReadTag(begin, true);
    if (absl::StartsWith(rest, "!--")) {
      at_ = begin + CommentLength(html_.substr(begin));
    } else if (in_foreign_content && absl::StartsWith(rest, "![CDATA[")) {
      SkipPast("]]>");
    } else if (rest[0] == '!' || rest[0] == '?' || rest[0] == '/') {
      SkipPast(">");
    }
  }
  return std::nullopt;
}

std::optional<WrittenTag> TagScanner::ReadTag(size_t begin, bool is_end_tag) {
  const size_t name_begin = begin + (is_end_tag ? 2 : 1);
  for (at_ = name_begin; at_ < html_.size() && !EndsName(html_[at_]);) ++at_;
  WrittenTag tag = {
      .name = html_.substr(name_begin, at_ - name_begin), .begin = begin, .is_end_tag = is_end_tag};
  attribute_names_.clear();
  while (at_ < html_.size()) {
    const char c = html_[at_];
    if (c == '>') {
      tag.end = ++at_;
      return tag;
    }
    tag.is_self_closing = c == '/';
    if (EndsName(c)) {
      ++at_;
    } else {
      ReadAttribute(tag);
    }
  }
  return std::nullopt;
}

void TagScanner::ReadAttribute(WrittenTag& tag) {
  const size_t begin = at_++;
  while (at_ < html_.size() && !EndsName(html_[at_]) && html_[at_] != '=') ++at_;
  const absl::string_view name = html_.substr(begin, at_ - begin);
  const auto is_same = [name](absl::string_view n) { return absl::EqualsIgnoreCase(n, name); };
  while (at_ < html_.size() && IsHtmlSpace(html_[at_])) ++at_;
  if (at_ < html_.size() && html_[at_] == '=') {
    ++at_;
    SkipAttributeValue();
  } else if (std::ranges::any_of(attribute_names_, is_same)) {
    return tag.bare_repeats.push_back(name);
  }
  attribute_names_.push_back(name);
}

void TagScanner::SkipAttributeValue() {
  while (at_ < html_.size() && IsHtmlSpace(html_[at_])) ++at_;
  if (at_ < html_.size() && (html_[at_] == '"' || html_[at_] == '\'')) {
    SkipPast(html_.substr(at_++, 1));
    return;
  }
  while (at_ < html_.size() && !IsHtmlSpace(html_[at_]) && html_[at_] != '>') ++at_;
}

void TagScanner::SkipPast(absl::string_view end) {
  const size_t found = html_.find(end, at_);
  at_ = found == kNone ? html_.size() : found + end.size();
}

absl::string_view TagScanner::SkipRawText(absl::string_view name) {
  const size_t begin = at_;
  if (name == "plaintext") {
    at_ = html_.size();
  } else {
    at_ = std::min(name == "script" ? FindScriptEnd() : FindEndTag(name), html_.size());
  }
  return html_.substr(begin, at_ - begin);
}

bool TagScanner::IsTagAt(size_t offset, absl::string_view opening, absl::string_view name) const {
  const absl::string_view rest = html_.substr(offset);
  const size_t length = opening.size() + name.size();
  return rest.size() > length && absl::StartsWith(rest, opening) &&
         absl::StartsWithIgnoreCase(rest.substr(opening.size()), name) && EndsName(rest[length]);
}

size_t TagScanner::FindEndTag(absl::string_view name) const {
  size_t at = html_.find('<', at_);
  while (at != kNone && !IsTagAt(at, "</", name)) at = html_.find('<', at + 1);
  return at;
}

// Within "<!--" and "-->", a "<script>" makes the next "</script>" part of the text.
size_t TagScanner::FindScriptEnd() const {
  size_t comment_end = 0;
  bool in_inner_script = false;
  for (size_t at = html_.find('<', at_); at != kNone; at = html_.find('<', at + 1)) {
    const bool in_comment = at < comment_end;
    if (!in_comment) in_inner_script = false;
    if (IsTagAt(at, "</", "script")) {
      if (!in_inner_script) return at;
      in_inner_script = false;
    } else if (in_comment) {
      in_inner_script |= IsTagAt(at, "<", "script");
    } else if (absl::StartsWith(html_.substr(at), "<!--")) {
      comment_end = html_.find("-->", at + 2);
    }
  }
  return kNone;
}

}  // namespace parallax::extractor
