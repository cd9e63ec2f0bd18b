#ifndef PARALLAX_EXTRACTOR_HTML_STREAM_MARKUP_READER_H_
#define PARALLAX_EXTRACTOR_HTML_STREAM_MARKUP_READER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/html/byte_search.h"
#include "extractor/html/element.h"
#include "extractor/html/stream/tag_rules.h"

namespace parallax::extractor {

struct MarkupToken {
  // A doctype counts as a comment. `kUnsure` is markup that Gumbo may read in a way of its own.
  enum class Type : uint8_t { kText, kStartTag, kEndTag, kComment, kCdata, kEnd, kUnsure };

  size_t offset = 0;
  // Decoded.
  absl::string_view text;
  // The rest is for tags.
  const TagRule* rule = nullptr;
  std::vector<Attribute> attributes;
  bool is_self_closing = false;
  // Nothing stands between the name and the ">".
  bool is_bare = false;
};

// Splits valid UTF-8 into the tokens that Gumbo would. Both arguments must outlive it.
class MarkupReader {
 public:
  MarkupReader(absl::string_view html, TagRules& rules);

  // Fills `token()`, whose views last until the next call.
  MarkupToken::Type Next();
  const MarkupToken& token() const { return token_; }

  // Reads the content of the raw text element that just started, and its end tag. The text is left
  // as it is written if it is that of a <noscript>. Returns `kText` or `kUnsure`.
  MarkupToken::Type NextRawText();

  // The attributes of an earlier start tag. They last as long as the current token.
  std::vector<Attribute> AttributesAt(size_t offset);

 private:
  enum class Place : uint8_t { kText, kAttribute, kRawText };

  struct RecentTag {
    // The bytes of its name.
    uint64_t written = 0;
    const TagRule* rule = nullptr;
  };

  MarkupToken::Type ReadText();
  MarkupToken::Type ReadTag(MarkupToken::Type type);
  MarkupToken::Type ReadComment();
  const TagRule& ReadTagName();
  absl::string_view ReadName(uint8_t ends);
  bool ReadAttributes(std::vector<Attribute>& attributes);
  bool ReadUsualAttribute(std::vector<Attribute>& attributes);
  void ReadAttribute(std::vector<Attribute>& attributes);
  absl::string_view ReadValue();
  absl::string_view ReadQuoted(char quote);
  // Reads up to the next `delimiter`.
  absl::string_view ReadUpTo(char delimiter, Place place);
  absl::string_view ReadFarUpTo(char delimiter, Place place);
  absl::string_view Take(size_t length) { return {std::exchange(at_, at_ + length), length}; }
  void SkipSpaces();

  absl::string_view Lowered(absl::string_view name);
  absl::string_view Decoded(absl::string_view written, Place place);
  // Returns how much of `rest`, which starts with "&", it took.
  size_t AppendReference(absl::string_view rest, Place place, std::string& out);
  std::string& NewScratch();

  const absl::string_view html_;
  const char* at_;
  const char* const end_;
  TagRules& rules_;
  const VectorWidth width_ = WidestVectors();
  // Somewhere there is a character that Gumbo replaces.
  bool has_forbidden_ = false;
  bool is_unsure_ = false;
  MarkupToken token_;
  std::array<RecentTag, 256> recent_tags_ = {};
  // What views point into if not `html_`. The strings are reused.
  std::deque<std::string> scratch_;
  size_t scratch_used_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_HTML_STREAM_MARKUP_READER_H_
