#include "extractor/content/chunks/block_cuts.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "extractor/content/chunks/prose_cuts.h"
#include "extractor/content/writers/markdown_escaping.h"

namespace parallax::extractor {
namespace {

using Lines = absl::Span<const absl::string_view>;
using Pieces = std::vector<std::string>;
using Text = PiecePacker::Text;

// Fences and headers are repeated while they leave this much room, and a twentieth of the piece.
constexpr size_t kLeastRoom = 8;
constexpr size_t kLeastShare = 20;

bool LeavesRoom(PieceLimits limits, size_t frame) {
  return limits.Inside(frame).room >= std::max(kLeastRoom, limits.room / kLeastShare);
}

Pieces Framed(absl::string_view head, PiecePacker packer, absl::string_view tail) {
  Pieces pieces = std::move(packer).Finish();
  for (std::string& piece : pieces) {
    if (!piece.empty()) piece = absl::StrCat(head, piece, tail);
  }
  return pieces;
}

Pieces CutProse(Lines lines, absl::string_view line_break, PieceLimits limits) {
  PiecePacker packer(limits, Text::kProse);
  for (const absl::string_view line : lines) AddProse(line_break, line, packer);
  return std::move(packer).Finish();
}

void AddCodeLine(absl::string_view line, PiecePacker& packer) {
  if (packer.Fits(line)) return packer.Add("\n", line);
  absl::string_view separator = "\n";
  while (!line.empty()) {
    absl::string_view word = line.substr(0, std::min(line.find(' '), line.size() - 1) + 1);
    line.remove_prefix(word.size());
    for (const bool fits = packer.Fits(word); !word.empty();) {
      const absl::string_view unit = fits ? word : FirstCharacter(word);
      packer.Add(std::exchange(separator, ""), unit);
      word.remove_prefix(unit.size());
    }
  }
}

Pieces CutCode(Lines lines, PieceLimits limits) {
  const std::string head = absl::StrCat(lines.front(), "\n");
  const std::string tail = absl::StrCat("\n", lines.back());
  const Lines code = lines.subspan(1, lines.size() - 2);
  const size_t frame = CountCharacters(head) + tail.size();
  if (!LeavesRoom(limits, frame)) {
    Pieces escaped(code.size());
    for (size_t i = 0; i < code.size(); ++i) {
      AppendEscaped(absl::StripAsciiWhitespace(code[i]), MarkdownPlace::kParagraph, escaped[i]);
    }
    return CutProse(std::vector<absl::string_view>(escaped.begin(), escaped.end()), "  \n", limits);
  }
  PiecePacker packer(limits.Inside(frame), Text::kVerbatim);
  for (const absl::string_view line : code) AddCodeLine(line, packer);
  return Framed(head, std::move(packer), tail);
}

size_t CountCellBorders(absl::string_view cells) {
  size_t borders = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == '|' && (i == 0 || cells[i - 1] != '\\')) ++borders;
  }
  return borders;
}

// Cuts a row into several, in which empty cells keep each part in its column if there is room.
void AddWideRow(absl::string_view row, PieceLimits limits, PiecePacker& packer) {
  constexpr absl::string_view kStart = "| ";
  constexpr absl::string_view kEnd = " |";
  const absl::string_view cells = absl::StripSuffix(absl::StripPrefix(row, kStart), kEnd);
  const size_t padding = CountCellBorders(cells) * kStart.size();
  const bool keeps_columns = LeavesRoom(limits, padding + kStart.size() + kEnd.size());
  limits.first_room = limits.room;
  limits = limits.Inside((keeps_columns ? padding : 0) + kStart.size() + kEnd.size());
  std::string start(kStart);
  for (const std::string& part : CutProse({cells}, "", limits)) {
    packer.Add("\n", absl::StrCat(start, part, kEnd));
    for (size_t i = keeps_columns ? CountCellBorders(part) : 0; i > 0; --i) {
      absl::StrAppend(&start, kStart);
    }
  }
}

Pieces CutTable(Lines lines, PieceLimits limits) {
  const std::string header = absl::StrCat(lines[0], "\n", lines[1], "\n");
  const size_t frame = CountCharacters(header);
  if (lines.size() == 2 || !LeavesRoom(limits, frame)) return CutProse(lines, "\n", limits);
  limits = limits.Inside(frame);
  PiecePacker packer(limits, Text::kVerbatim);
  for (const absl::string_view row : lines.subspan(2)) {
    packer.Fits(row) ? packer.Add("\n", row) : AddWideRow(row, limits, packer);
  }
  return Framed(header, std::move(packer), "");
}

}  // namespace

Pieces CutBlock(const Markdown& markdown, const MarkdownBlock& block, PieceLimits limits) {
  using Kind = MarkdownBlock::Kind;
  std::vector<absl::string_view> lines = absl::StrSplit(markdown.TextOf(block), '\n');
  // Pieces stand outside lists and quotes. Only the first of a paragraph keeps their marks.
  const bool is_prose = block.kind != Kind::kCode && block.kind != Kind::kTable;
  for (size_t i = is_prose ? 1 : 0; i < lines.size(); ++i) {
    lines[i].remove_prefix(std::min(block.margin, lines[i].size()));
  }
  if (is_prose) return CutProse(lines, "  \n", limits);
  return block.kind == Kind::kCode ? CutCode(lines, limits) : CutTable(lines, limits);
}

}  // namespace parallax::extractor
