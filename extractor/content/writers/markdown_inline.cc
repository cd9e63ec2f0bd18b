#include "extractor/content/writers/markdown_inline.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

// Beyond these, links become their text: one long URL may be the base or target of very many.
constexpr size_t kMaxUrlBytes = 4096;
constexpr size_t kMaxUrlBytesOfPage = size_t{16} << 20;
// Renderers give up on a code span with a very long fence.
constexpr size_t kMaxSpanFence = 16;

// A space stands for the start and the end of a block.
UChar32 FirstOf(absl::string_view text) {
  UChar32 c = ' ';
  if (!text.empty()) U8_GET_UNSAFE(reinterpret_cast<const uint8_t*>(text.data()), 0, c);
  return c;
}

UChar32 LastOf(absl::string_view text) {
  UChar32 c = ' ';
  size_t end = text.size();
  if (!text.empty()) U8_PREV_UNSAFE(reinterpret_cast<const uint8_t*>(text.data()), end, c);
  return c;
}

// Whether an asterisk between these two characters is a delimiter, by CommonMark's flanking rules.
bool Flanks(UChar32 inside, UChar32 outside) {
  return u_isalnum(inside) || (!u_isUWhiteSpace(inside) && (outside == ' ' || outside == '\n'));
}

}  // namespace

absl::string_view InlineMarkdown::Write(const Block& block, MarkdownPlace place) {
  out_.clear();
  place_ = place;
  for (absl::Span<const Run> runs = model_.RunsOf(block); !runs.empty();) {
    size_t count = 1;
    while (count < runs.size() && runs[count].href.end == runs[0].href.end) ++count;
    WriteLink(runs.first(count), runs.subspan(count));
    runs.remove_prefix(count);
  }
  return out_;
}

void InlineMarkdown::WriteLink(absl::Span<const Run> runs, absl::Span<const Run> following) {
  const std::string destination = Destination(runs[0].href);
  in_link_ = link_is_pending_ = !destination.empty();
  for (size_t i = 0; i < runs.size(); ++i) {
    WriteRun(runs[i], i + 1 < runs.size() ? runs.subspan(i + 1) : following);
  }
  if (in_link_ && !link_is_pending_) absl::StrAppend(&out_, "](", destination, ")");
}

void InlineMarkdown::OpenLink() {
  if (!std::exchange(link_is_pending_, false)) return;
  // Otherwise the link would be an image.
  if (absl::EndsWith(out_, "!")) out_.insert(out_.size() - 1, "\\");
  out_ += '[';
}

void InlineMarkdown::WriteRun(const Run& run, absl::Span<const Run> following) {
  if (run.style == Style::kImage) return WriteImage(run, following);
  absl::string_view text = model_.Text(run.text);
  if (absl::ascii_isspace(text[0])) {
    AppendEscaped(text.substr(0, 1), place_, out_);
    text.remove_prefix(1);
  }
  OpenLink();
  if (run.style == Style::kCode) return WriteCode(text);
  if (run.style == Style::kPlain || place_ == MarkdownPlace::kHeading) {
    return AppendEscaped(text, place_, out_, in_link_);
  }
  const absl::string_view next = following.empty() ? ""
                                 : following[0].style == Style::kImage
                                     ? "!"
                                     : model_.Text(following[0].text);
  WriteEmphasis(text, run.style == Style::kStrong ? "**" : "*", next);
}

void InlineMarkdown::WriteImage(const Run& image, absl::Span<const Run> following) {
  const std::string source = Destination(image.image_source);
  if (!absl::StartsWith(source, "http")) return;
  const bool is_between_words =
      following.empty() || (following[0].style != Style::kImage &&
                            absl::ascii_isspace(model_.Text(following[0].text)[0]));
  if (is_between_words && !out_.empty() && !absl::ascii_isspace(out_.back())) out_ += ' ';
  OpenLink();
  out_ += "![";
  // "![^" starts a footnote.
  if (absl::StartsWith(model_.Attribute(image.text), "^")) out_ += '\\';
  AppendEscaped(model_.Attribute(image.text), MarkdownPlace::kCell, out_);
  absl::StrAppend(&out_, "](", source, ")");
}

void InlineMarkdown::WriteCode(absl::string_view code) {
  const std::string fence = FenceFor(code, 1);
  const bool in_cell = place_ == MarkdownPlace::kCell;
  // A span cannot follow another, escape a cell's backslash, or keep a link from being read as the
  // definition of a reference.
  if (fence.size() > kMaxSpanFence || absl::EndsWith(out_, "`") ||
      (in_cell && absl::StrContains(code, "\\|")) || (in_link_ && absl::StrContains(code, "]:"))) {
    return AppendEscaped(code, place_, out_);
  }
  const absl::string_view padding = fence.size() > 1 ? " " : "";
  absl::StrAppend(&out_, fence, padding);
  for (const char c : code) {
    if (c == '|' && in_cell) out_ += '\\';
    out_ += c == '\n' ? ' ' : c;
  }
  absl::StrAppend(&out_, padding, fence);
}

// Emphasis is left out where its marks would show as asterisks.
void InlineMarkdown::WriteEmphasis(absl::string_view text, absl::string_view mark,
                                   absl::string_view next) {
  if (absl::EndsWith(out_, "*") || !Flanks(FirstOf(text), LastOf(out_)) ||
      !Flanks(LastOf(text), FirstOf(next))) {
    mark = "";
  }
  absl::StrAppend(&out_, mark);
  AppendEscaped(text, place_, out_, in_link_);
  absl::StrAppend(&out_, mark);
}

std::string InlineMarkdown::Destination(Range written) {
  const absl::string_view href = model_.Attribute(written);
  if (href.empty() || href.size() > kMaxUrlBytes || url_bytes_ > kMaxUrlBytesOfPage) return "";
  std::string url;
  if (absl::StartsWithIgnoreCase(href, "mailto:")) {
    url = absl::StrCat("mailto", href.substr(href.find(':')));
  } else {
    const size_t mark = std::min(href.find('#'), href.size());
    // The "#" stays, so that a space before it is still not at the end.
    const auto [known, is_new] = resolved_.try_emplace(href.substr(0, mark + 1));
    if (is_new) known->second = base_.Resolve(known->first);
    const absl::string_view fragment = href.substr(mark);
    if (known->second)
      url = absl::StrCat(known->second->href(), fragment.size() > 1 ? fragment : "");
  }
  url_bytes_ += std::max(url.size(), href.size());
  return url.size() > kMaxUrlBytes ? "" : AsDestination(std::move(url));
}

}  // namespace parallax::extractor
