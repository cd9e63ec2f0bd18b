#include "extractor/facts/details/leftovers.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "base/text/utf8.h"
#include "re2/re2.h"

namespace parallax::extractor {
namespace {

constexpr size_t kNone = absl::string_view::npos;

std::string Excerpt(absl::string_view text) {
  constexpr size_t kMaxBytes = 300;
  return base::CollapseWhitespace(base::TruncateUtf8(text, kMaxBytes));
}

// Finds a lower-case ASCII phrase in any case. Every page's text is searched, so it skips ahead as
// Horspool's algorithm does; the standard library's would look each byte up in a hash table.
class Phrase {
 public:
  constexpr explicit Phrase(absl::string_view phrase) : phrase_(phrase) {
    steps_.fill(static_cast<uint8_t>(phrase.size()));
    for (size_t i = 0; i + 1 < phrase.size(); ++i) {
      steps_[Folded(phrase[i])] = static_cast<uint8_t>(phrase.size() - 1 - i);
    }
  }

  size_t FindIn(absl::string_view text, size_t from) const {
    for (size_t last = from + phrase_.size() - 1; last < text.size();
         last += steps_[Folded(text[last])]) {
      if (Folded(text[last]) != Folded(phrase_.back())) continue;
      const size_t start = last + 1 - phrase_.size();
      if (absl::EqualsIgnoreCase(text.substr(start, phrase_.size()), phrase_)) return start;
    }
    return kNone;
  }

 private:
  static constexpr uint8_t Folded(char c) { return static_cast<uint8_t>(c | ' '); }

  absl::string_view phrase_;
  std::array<uint8_t, 256> steps_ = {};
};

// The index of the block that holds this byte of the model's text.
size_t BlockAt(const BlockModel& model, size_t offset) {
  const auto end_of = [](const Block& block) { return block.text.end; };
  return std::ranges::upper_bound(model.blocks, offset, {}, end_of) - model.blocks.begin();
}

Run RunAt(const BlockModel& model, const Block& block, size_t offset) {
  for (const Run& run : model.RunsOf(block)) {
    if (run.style != Style::kImage && run.text.Contains(static_cast<uint32_t>(offset))) return run;
  }
  return {};
}

// Whether the block is code, or lies in an element with one of these hints.
bool IsCodeOr(const BlockModel& model, const Block& block, Hints hints) {
  if (block.is_code) return true;
  for (uint32_t box = block.box; box != 0; box = model.boxes[box].parent) {
    if (model.boxes[box].hints.HasAny(hints)) return true;
  }
  return false;
}

// Calls `read` with each block that holds `phrase`, and the phrase's offset, until it gives a text.
template <typename Read>
std::optional<std::string> FirstOf(const BlockModel& model, const Phrase& phrase, Read read) {
  for (size_t at = phrase.FindIn(model.text, 0); at != kNone;) {
    const size_t block = BlockAt(model, at);
    if (block == model.blocks.size()) break;
    if (std::optional<std::string> text = read(block, at)) return text;
    at = phrase.FindIn(model.text, model.blocks[block].text.end);
  }
  return std::nullopt;
}

std::optional<std::string> FillerText(const BlockModel& model, const Selection& main) {
  static constexpr Phrase kFiller("lorem ipsum dolor");
  return FirstOf(model, kFiller, [&](size_t index, size_t at) -> std::optional<std::string> {
    const Block& block = model.blocks[index];
    if (!main[index] || IsCodeOr(model, block, {Hint::kControl}) ||
        RunAt(model, block, at).style == Style::kCode) {
      return std::nullopt;
    }
    return Excerpt(model.Text({static_cast<uint32_t>(at), block.text.end}));
  });
}

bool IsQuotedOrUnseen(const BlockModel& model, const Block& block) {
  return IsCodeOr(model, block, {Hint::kQuoteTag, Hint::kControl, Hint::kHidden});
}

// Whether a message between these two texts has a line to itself, and is no part of a sentence.
bool StandsAlone(absl::string_view before, absl::string_view after) {
  const bool starts_line = before.empty() || before.back() == '\n' || before == "( ! ) ";
  return starts_line && (after.empty() || after[0] == '\n' ||
                         (after[0] == ' ' && after.size() > 1 && !absl::ascii_islower(after[1])));
}

std::optional<std::string> PhpError(const BlockModel& model) {
  static constexpr Phrase kMark(" on line ");
  static constexpr LazyRE2 kError = {
      R"((?s)((?:PHP )?(?:(?:Fatal|Parse|Catchable fatal|Recoverable fatal) error|Warning|Notice|)"
      R"(Deprecated|Strict Standards): .*? in .*?\.(?:php\d?|phtml|inc|module|theme)\b.*? on line \d+))"};
  return FirstOf(model, kMark, [&](size_t index, size_t /*at*/) -> std::optional<std::string> {
    const Block& block = model.blocks[index];
    const absl::string_view text = model.Text(block.text);
    re2::StringPiece error;
    if (IsQuotedOrUnseen(model, block) ||
        !RE2::PartialMatch({text.data(), text.size()}, *kError, &error)) {
      return std::nullopt;
    }
    const size_t start = error.data() - text.data();
    const Run first = RunAt(model, block, block.text.begin + start);
    const Run last = RunAt(model, block, block.text.begin + start + error.size() - 1);
    // PHP sets the kind and the line in bold, and not what lies between.
    const bool has_php_markup = first.style == Style::kStrong && last.style == Style::kStrong &&
                                first.text.end != last.text.end;
    // A heading or a link with such a text is the title of a post about the error.
    const bool is_printed = first.style != Style::kCode && first.href.size() == 0 &&
                            block.heading_level == 0 &&
                            StandsAlone(text.substr(0, start), text.substr(start + error.size()));
    if (!has_php_markup && !is_printed) return std::nullopt;
    return Excerpt({error.data(), error.size()});
  });
}

std::optional<std::string> FailureNotice(const BlockModel& model) {
  constexpr size_t kMaxShortPageBytes = 2000;
  static constexpr LazyRE2 kFailure = {
      R"((?i)(error establishing a database connection|database connection (?:error|fail)|)"
      R"((?:could not|couldn't|cannot|can't|unable to|failed to) connect to (?:the |local )?)"
      R"((?:database|mysql|postgres)|SQLSTATE\[\w+\] \[\d+\]|a client-side exception has occurred))"};
  if (model.text.size() > kMaxShortPageBytes) return std::nullopt;
  for (const Block& block : model.blocks) {
    const absl::string_view text = model.Text(block.text);
    re2::StringPiece words;
    if (!RE2::PartialMatch({text.data(), text.size()}, *kFailure, &words)) continue;
    const Run run = RunAt(model, block, words.data() - model.text.data());
    if (run.style != Style::kCode && run.href.size() == 0 && !IsQuotedOrUnseen(model, block)) {
      return Excerpt(text);
    }
  }
  return std::nullopt;
}

bool IsShownAsCode(const BlockModel& model, absl::string_view text) {
  return std::ranges::any_of(model.blocks, [&](const Block& block) {
    if (block.is_code) return absl::StrContains(model.Text(block.text), text);
    return std::ranges::any_of(model.RunsOf(block), [&](const Run& run) {
      return run.style == Style::kCode && absl::StrContains(model.Text(run.text), text);
    });
  });
}

std::optional<std::string> Placeholder(
    const google::protobuf::RepeatedPtrField<v1::PlacedText>& texts, const BlockModel& model) {
  // Each one that is found costs a search of the page's code.
  constexpr size_t kMaxReadBytes = 500;
  static constexpr LazyRE2 kUnfilled = {R"((\{\{.*?\}\}|%%[^%\s][^%]*%%|\[object Object\]))"};
  const auto first =
      std::ranges::find_if(texts, [](const auto& each) { return !each.text().empty(); });
  if (first == texts.end()) return std::nullopt;
  const absl::string_view text = base::TruncateUtf8(first->text(), kMaxReadBytes);
  if (text.find_first_of("{%[") != kNone) {
    re2::StringPiece rest(text.data(), text.size());
    for (std::string found; RE2::FindAndConsume(&rest, *kUnfilled, &found);) {
      if (!IsShownAsCode(model, found)) return found;
    }
  }
  if (!absl::StrContains(text, "undefined") && !absl::StrContains(text, "null"))
    return std::nullopt;
  const std::string parts = absl::StrReplaceAll(text, {{" - ", "|"}, {" – ", "|"}});
  for (absl::string_view part : absl::StrSplit(parts, '|')) {
    part = absl::StripAsciiWhitespace(part);
    if ((part == "undefined" || part == "null") && !IsShownAsCode(model, part))
      return std::string(part);
  }
  return std::nullopt;
}

}  // namespace

void FindLeftovers(const BlockModel& model, const Selection& main, v1::Pass& pass) {
  if (const auto text = Placeholder(pass.titles(), model)) {
    pass.mutable_leftovers()->set_title_placeholder(*text);
  }
  if (const auto text = Placeholder(pass.descriptions(), model)) {
    pass.mutable_leftovers()->set_description_placeholder(*text);
  }
  if (const auto text = FillerText(model, main)) pass.mutable_leftovers()->set_filler_text(*text);
  if (const auto text = PhpError(model)) pass.mutable_leftovers()->set_php_error(*text);
  if (const auto text = FailureNotice(model)) pass.mutable_leftovers()->set_failure_notice(*text);
}

}  // namespace parallax::extractor
