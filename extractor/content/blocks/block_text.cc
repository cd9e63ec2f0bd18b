#include "extractor/content/blocks/block_text.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "absl/strings/strip.h"
#include "extractor/html/byte_block.h"

namespace parallax::extractor {
namespace {

// Control characters count as spaces: they show nothing, and some would end a line.
bool IsGap(char c) { return static_cast<unsigned char>(c) <= ' '; }

ByteBlock GapsIn(ByteBlock block) { return (block >= 0) & (block <= ' '); }

// How many of the first bytes of `text` are words with single spaces between them.
size_t PhraseLength(absl::string_view text) {
  size_t at = 0;
  for (; at + kBlockBytes < text.size(); at += kBlockBytes) {
    const ByteBlock block = BlockAt(&text[at]);
    const ptrdiff_t end =
        FirstOf(GapsIn(block) & ((block != ' ') | GapsIn(BlockAt(&text[at + 1]))));
    if (end < kBlockBytes) return at + end;
  }
  while (at < text.size() &&
         (!IsGap(text[at]) || (text[at] == ' ' && at + 1 < text.size() && !IsGap(text[at + 1])))) {
    ++at;
  }
  return at;
}

// Whether `text` has only spaces, be they non-breaking or of no width.
bool IsBlank(absl::string_view text) {
  while (!text.empty()) {
    if (IsGap(text[0])) {
      text.remove_prefix(1);
    } else if (!absl::ConsumePrefix(&text, "\u00a0") && !absl::ConsumePrefix(&text, "\u200b") &&
               !absl::ConsumePrefix(&text, "\u200d") && !absl::ConsumePrefix(&text, "\ufeff")) {
      return false;
    }
  }
  return true;
}

uint32_t SizeOf(const auto& container) { return static_cast<uint32_t>(container.size()); }

}  // namespace

void BlockText::AddWords(absl::string_view text, Style style, Range href) {
  std::string& out = model_.text;
  const uint32_t begin = SizeOf(out);
  for (size_t at = 0; at < text.size();) {
    if (IsGap(text[at])) {
      BreakWord();
      ++at;
      continue;
    }
    const size_t length = PhraseLength(text.substr(at));
    if (gap_ != '\0' && has_words()) out += gap_;
    gap_ = '\0';
    out.append(text.data() + at, length);
    at += length;
  }
  if (out.size() > begin) ExtendRun(begin, style, href);
}

void BlockText::AddCode(absl::string_view text) {
  if (text.empty()) return;
  std::string& out = model_.text;
  if (ends_in_line_break() && has_words() && out.back() != '\n') out += '\n';
  gap_ = '\0';
  for (const char c : text) out += IsGap(c) && c != '\n' && c != '\t' ? ' ' : c;
}

void BlockText::AddImage(Range source, Range alternative, Range href) {
  model_.runs.push_back(
      {.text = alternative, .href = href, .image_source = source, .style = Style::kImage});
}

void BlockText::BreakWord() {
  if (gap_ == '\0') gap_ = ' ';
}

void BlockText::ExtendRun(uint32_t begin, Style style, Range href) {
  const uint32_t end = SizeOf(model_.text);
  if (model_.runs.size() > runs_begin_) {
    Run& last = model_.runs.back();
    if (last.style == style && last.href.end == href.end) {
      last.text.end = end;
      return;
    }
  }
  model_.runs.push_back({.text = {begin, end}, .href = href, .style = style});
}

void BlockText::Truncate(uint32_t size) {
  if (size < text_begin_ || size >= model_.text.size()) return;
  if (IsGap(model_.text[size])) gap_ = model_.text[size];
  model_.text.resize(size);
  while (model_.runs.size() > runs_begin_) {
    Run& last = model_.runs.back();
    if (last.style != Style::kImage && last.text.begin < size) {
      last.text.end = std::min(last.text.end, size);
      break;
    }
    model_.runs.pop_back();
  }
}

// Drops blank lines at the start, and all whitespace at the end.
void BlockText::TrimCode() {
  std::string& text = model_.text;
  while (has_words() && IsGap(text.back())) text.pop_back();
  size_t first_line = text_begin_;
  for (size_t at = text_begin_; at < text.size() && IsGap(text[at]); ++at) {
    if (text[at] == '\n') first_line = at + 1;
  }
  text.erase(text_begin_, first_line - text_begin_);
}

bool BlockText::Finish(Block& block) {
  gap_ = '\0';
  if (block.is_code) TrimCode();
  if (has_words() && IsBlank(absl::string_view(model_.text).substr(text_begin_))) {
    model_.text.resize(text_begin_);
    model_.runs.erase(std::remove_if(model_.runs.begin() + runs_begin_, model_.runs.end(),
                                     [](const Run& run) { return run.style != Style::kImage; }),
                      model_.runs.end());
  }
  block.text = {text_begin_, SizeOf(model_.text)};
  block.runs = {runs_begin_, SizeOf(model_.runs)};
  text_begin_ = block.text.end;
  runs_begin_ = block.runs.end;
  uint32_t last_link = 0;
  for (const Run& run : model_.RunsOf(block)) {
    if (run.href.size() == 0 || run.style == Style::kImage) continue;
    block.linked_bytes += run.text.size();
    if (run.href.end != last_link) ++block.links;
    last_link = run.href.end;
  }
  return block.text.size() > 0 || block.runs.size() > 0;
}

}  // namespace parallax::extractor
