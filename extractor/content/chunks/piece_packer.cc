#include "extractor/content/chunks/piece_packer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "extractor/html/byte_block.h"

namespace parallax::extractor {
namespace {

constexpr absl::string_view kBlockMarks = "#>+-=:*";

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

bool MayStartBlock(absl::string_view prose) {
  return !prose.empty() &&
         (absl::ascii_isdigit(prose[0]) || absl::StrContains(kBlockMarks, prose[0]));
}

void EscapeStart(std::string& prose) {
  if (!MayStartBlock(prose)) return;
  const size_t mark = prose.find_first_not_of("0123456789");
  if (mark == std::string::npos) return;
  const bool stands_alone = mark + 1 == prose.size() || prose[mark + 1] == ' ';
  const bool starts_block = mark > 0 ? stands_alone && absl::StrContains(".)", prose[mark])
                                     : stands_alone || prose[0] != '*';
  if (starts_block) prose.insert(mark, "\\");
}

}  // namespace

size_t CountCharacters(absl::string_view text) {
  const size_t ascii = AsciiLength(text);
  return ascii +
         std::ranges::count_if(text.substr(ascii), [](char c) { return StartsCharacter(c); });
}

absl::string_view FirstCharacter(absl::string_view text) {
  return text.substr(0, std::find_if(text.begin() + 1, text.end(), StartsCharacter) - text.begin());
}

PieceLimits PieceLimits::Inside(size_t frame) const {
  return {.first_room = first_room - std::min(first_room, frame),
          .room = room - std::min(room, frame),
          .max_pieces = max_pieces};
}

size_t PiecePacker::SizeAtStart(absl::string_view unit) const {
  return CountCharacters(unit) + (text_ == Text::kProse && MayStartBlock(unit) ? 1 : 0);
}

void PiecePacker::Add(absl::string_view separator, absl::string_view unit) {
  if (pieces_.size() > limits_.max_pieces) return;
  if (!std::exchange(has_units_, true)) separator = "";
  size_ += size_ == 0 && separator.empty() ? SizeAtStart(unit)
                                           : separator.size() + CountCharacters(unit);
  if (size_ <= (pieces_.size() == 1 ? limits_.first_room : limits_.room)) {
    absl::StrAppend(&pieces_.back(), separator, unit);
  } else {
    pieces_.emplace_back(unit);
    size_ = SizeAtStart(unit);
  }
}

std::vector<std::string> PiecePacker::Finish() && {
  if (text_ == Text::kProse && limits_.room > 1) {
    // The marks at the start of the block are its own.
    for (size_t i = pieces_[0].empty() ? 2 : 1; i < pieces_.size(); ++i) EscapeStart(pieces_[i]);
  }
  return std::move(pieces_);
}

}  // namespace parallax::extractor
