#include "extractor/content/writers/markdown.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "extractor/content/writers/markdown_escaping.h"
#include "extractor/content/writers/markdown_inline.h"
#include "extractor/content/writers/table_cells.h"

namespace parallax::extractor {
namespace {

using Kind = MarkdownBlock::Kind;

// Items and quotes that nest deeper are written at this depth, which bounds a line's indentation.
constexpr uint32_t kMaxNesting = 10;

// The items and quotes around a box, which mark or indent its lines.
struct Nesting {
  // The innermost one, or 0, and the one around that.
  uint32_t innermost = 0;
  uint32_t outer = 0;
  uint32_t depth = 0;
};

std::vector<Nesting> FindNestings(const BlockModel& model) {
  std::vector<Nesting> nestings(model.boxes.size());
  for (uint32_t i = 1; i < model.boxes.size(); ++i) {
    const Box& box = model.boxes[i];
    Nesting& nesting = nestings[i] = nestings[box.parent];
    if (box.kind != BoxKind::kItem && box.kind != BoxKind::kQuote) continue;
    if (nesting.depth < kMaxNesting) {
      nesting.outer = nesting.innermost;
      ++nesting.depth;
    }
    nesting.innermost = i;
  }
  return nestings;
}

std::string MarkOf(const Box& box) {
  if (box.kind == BoxKind::kQuote) return "> ";
  return box.number == 0 ? "- " : absl::StrCat(box.number, ". ");
}

std::string RowOf(const std::vector<std::string>& cells) {
  return absl::StrCat("| ", absl::StrJoin(cells, " | "), " |");
}

// Indents all lines but the first.
void AppendIndented(absl::string_view lines, absl::string_view indent, std::string& out) {
  while (!indent.empty() && absl::StrContains(lines, '\n')) {
    const size_t next = lines.find('\n') + 1;
    const bool next_is_empty = next == lines.size() || lines[next] == '\n';
    absl::StrAppend(&out, lines.substr(0, next),
                    next_is_empty ? absl::StripTrailingAsciiWhitespace(indent) : indent);
    lines.remove_prefix(next);
  }
  out.append(lines.data(), lines.size());
}

class Writer {
 public:
  Writer(const BlockModel& model, const Selection& selected, const LinkBase& base)
      : model_(model),
        selected_(selected),
        places_(FindCellPlaces(model)),
        nestings_(FindNestings(model)),
        inline_(model, base) {}

  Markdown Write() && {
    out_.text.reserve(model_.text.size() + model_.attributes.size());
    out_.blocks.reserve(model_.blocks.size());
    while (next_ < model_.blocks.size()) {
      if (selected_[next_] && PlaceOfNext().table != 0) {
        WriteTable();
        continue;
      }
      if (selected_[next_]) WriteBlock(model_.blocks[next_]);
      ++next_;
    }
    return std::move(out_);
  }

 private:
  CellPlace PlaceOfNext() const {
    return next_ < model_.blocks.size() ? places_[model_.blocks[next_].box] : CellPlace();
  }

  void WriteBlock(const Block& block) {
    const absl::string_view text = model_.Text(block.text);
    if (block.is_code) {
      const std::string fence = FenceFor(text, 3);
      return Emit({.kind = Kind::kCode}, block.box,
                  absl::StrCat(fence, model_.Attribute(block.language), "\n", text, "\n", fence));
    }
    if (block.heading_level == 0 || text.empty()) {
      return Emit({}, block.box, inline_.Write(block, MarkdownPlace::kParagraph));
    }
    Emit({.kind = Kind::kHeading, .level = block.heading_level, .heading = std::string(text)},
         block.box,
         absl::StrCat(std::string(block.heading_level, '#'), " ",
                      inline_.Write(block, MarkdownPlace::kHeading)));
  }

  // Markdown has no table without a header, so the first row is that.
  void WriteTable() {
    const uint32_t table = PlaceOfNext().table;
    const uint32_t columns = model_.boxes[table].number;
    std::string lines;
    while (PlaceOfNext().table == table) {
      std::vector<std::string> cells = TakeRow();
      if (cells.empty()) continue;
      if (lines.empty()) {
        cells.resize(columns);
        absl::StrAppend(&lines, RowOf(cells), "\n",
                        RowOf(std::vector<std::string>(columns, "---")));
      } else {
        absl::StrAppend(&lines, "\n", RowOf(cells));
      }
    }
    Emit({.kind = Kind::kTable}, table, lines);
  }

  // The cells of the next row, up to its last that shows something.
  std::vector<std::string> TakeRow() {
    std::vector<std::string> cells;
    for (const uint32_t row = PlaceOfNext().row; PlaceOfNext().row == row; ++next_) {
      if (!selected_[next_]) continue;
      const absl::string_view text = inline_.Write(model_.blocks[next_], MarkdownPlace::kCell);
      if (text.empty()) continue;
      cells.resize(model_.boxes[PlaceOfNext().cell].number + 1);
      absl::StrAppend(&cells.back(), cells.back().empty() ? "" : " ", text);
    }
    return cells;
  }

  // The boxes of the items and quotes around `box`, the outermost first.
  std::vector<uint32_t> NestOf(uint32_t box) const {
    std::vector<uint32_t> nest(nestings_[box].depth);
    uint32_t at = nestings_[box].innermost;
    for (size_t i = nest.size(); i-- > 0; at = nestings_[at].outer) nest[i] = at;
    return nest;
  }

  // Whether a block in `nest` starts an item that needs no blank line before it. The first `shared`
  // boxes hold the last block too.
  bool ContinuesList(const std::vector<uint32_t>& nest, size_t shared) const {
    if (shared == nest.size() || out_.blocks.back().kind != Kind::kParagraph) return false;
    const Box& item = model_.boxes[nest[shared]];
    if (item.kind != BoxKind::kItem) return false;
    if (shared < last_nest_.size()) {
      const Box& last = model_.boxes[last_nest_[shared]];
      return last.kind == BoxKind::kItem && last.parent == item.parent;
    }
    // Only a bullet or the number 1 may interrupt a paragraph.
    return shared > 0 && item.number <= 1;
  }

  void Emit(MarkdownBlock block, uint32_t box, absl::string_view lines) {
    if (lines.empty()) return;
    std::vector<uint32_t> nest = NestOf(box);
    const auto shared =
        static_cast<size_t>(std::ranges::mismatch(nest, last_nest_).in1 - nest.begin());
    // What comes before the first line, before the others, and on a blank line before the block.
    std::string first, indent, blank;
    for (size_t i = 0; i < nest.size(); ++i) {
      const std::string mark = MarkOf(model_.boxes[nest[i]]);
      indent += mark == "> " ? mark : std::string(mark.size(), ' ');
      first += mark;
      if (i < shared) first = blank = indent;
    }
    std::string& text = out_.text;
    if (!text.empty()) {
      text += '\n';
      if (!ContinuesList(nest, shared)) {
        absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(blank), "\n");
      }
    }
    block.begin = text.size();
    text += first;
    AppendIndented(lines, indent, text);
    block.end = text.size();
    block.margin = indent.size();
    out_.blocks.push_back(std::move(block));
    last_nest_ = std::move(nest);
  }

  const BlockModel& model_;
  const Selection& selected_;
  const std::vector<CellPlace> places_;
  const std::vector<Nesting> nestings_;
  InlineMarkdown inline_;
  // The first block that is not yet written.
  size_t next_ = 0;
  std::vector<uint32_t> last_nest_;
  Markdown out_;
};

}  // namespace

Markdown WriteMarkdown(const BlockModel& model, const Selection& selected, const LinkBase& base) {
  return Writer(model, selected, base).Write();
}

}  // namespace parallax::extractor
