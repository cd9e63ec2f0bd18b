#include "extractor/content/chunks/chunks.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "base/ids.h"
#include "base/text/utf8.h"
#include "extractor/content/chunks/block_cuts.h"
#include "extractor/content/chunks/piece_packer.h"

namespace parallax::extractor {
namespace {

using Blocks = absl::Span<const MarkdownBlock>;

// Every chunk of a section repeats its headings.
constexpr size_t kMaxHeadingBytes = 1024;
// Markdown that starts so far in is code.
constexpr size_t kCodeIndent = 4;

size_t IndentOf(absl::string_view text) {
  return std::min(text.find_first_not_of(' '), text.size());
}

bool IsHeading(const MarkdownBlock& block) { return block.kind == MarkdownBlock::Kind::kHeading; }

class Chunker {
 public:
  Chunker(const Markdown& markdown, size_t size, internal::Content& content)
      : markdown_(markdown), size_(size), content_(content) {}

  bool Run() && {
    for (Blocks rest = markdown_.blocks; !rest.empty() && is_whole_;) {
      if (IsHeading(rest[0])) EnterSection(rest[0]);
      const size_t count = CountFitting(rest);
      const bool heads_long_block = count == 1 && IsHeading(rest[0]) && rest.size() > 1 &&
                                    !IsHeading(rest[1]) && CountFitting(rest.subspan(1, 1)) == 0;
      if (heads_long_block) {
        AddPieces(Outdented(rest.first(1)), rest[1]);
      } else if (count == 0) {
        AddPieces("", rest[0]);
      } else {
        AddBlocks(rest.first(count));
      }
      rest.remove_prefix(heads_long_block ? 2 : std::max<size_t>(count, 1));
    }
    return is_whole_;
  }

 private:
  struct Section {
    int level = 0;
    // Its heading's place in `Content.headings`.
    uint32_t heading = 0;
    // Of its heading and those above it.
    std::string id;
  };

  absl::string_view Between(size_t begin, size_t end) const {
    return absl::string_view(markdown_.text).substr(begin, end - begin);
  }

  void EnterSection(const MarkdownBlock& heading) {
    while (!sections_.empty() && sections_.back().level >= heading.level) sections_.pop_back();
    std::string text =
        base::CollapseWhitespace(base::TruncateUtf8(heading.heading, kMaxHeadingBytes));
    sections_.push_back({.level = heading.level,
                         .heading = static_cast<uint32_t>(content_.headings_size()),
                         .id = base::MakeId({SectionId(), text})});
    content_.add_headings(std::move(text));
  }

  absl::string_view SectionId() const {
    return sections_.empty() ? absl::string_view() : sections_.back().id;
  }

  // How many of the first blocks make one chunk.
  size_t CountFitting(Blocks blocks) const {
    size_t count = 0;
    size_t characters = 0;
    for (size_t at = blocks[0].begin; count < blocks.size(); at = blocks[count++].end) {
      if (count > 0 && IsHeading(blocks[count])) break;
      characters += CountCharacters(Between(at, blocks[count].end));
      if (characters > size_) break;
    }
    return count;
  }

  // The blocks, moved out of the lists that began before them.
  std::string Outdented(Blocks blocks) const {
    std::string text;
    size_t indent = SIZE_MAX;
    size_t at = blocks[0].begin;
    for (const MarkdownBlock& block : blocks) {
      indent = std::min({indent, IndentOf(markdown_.TextOf(block)), block.margin});
      absl::string_view separator;
      for (const absl::string_view line : absl::StrSplit(Between(at, block.end), '\n')) {
        absl::StrAppend(&text, std::exchange(separator, "\n"),
                        line.substr(std::min(indent, IndentOf(line))));
      }
      at = block.end;
    }
    return text;
  }

  void AddBlocks(Blocks blocks) {
    const absl::string_view text = Between(blocks.front().begin, blocks.back().end);
    if (IndentOf(text) >= kCodeIndent) return AddOwnText(Outdented(blocks));
    if (internal::Content::Chunk* chunk = AddChunk(text)) {
      chunk->set_begin(static_cast<uint32_t>(blocks.front().begin));
      chunk->set_size(static_cast<uint32_t>(text.size()));
    }
  }

  // `heading`, unless empty, shares a chunk with the first piece.
  void AddPieces(std::string heading, const MarkdownBlock& block) {
    const absl::string_view gap = heading.empty() ? "" : "\n\n";
    const size_t taken = std::min(size_, CountCharacters(heading) + gap.size());
    std::vector<std::string> pieces =
        CutBlock(markdown_, block,
                 {.first_room = size_ - taken, .room = size_, .max_pieces = kMaxChunks + 1});
    if (!pieces[0].empty()) absl::StrAppend(&heading, gap, pieces[0]);
    pieces[0] = std::move(heading);
    for (std::string& piece : pieces) {
      if (!piece.empty()) AddOwnText(std::move(piece));
    }
  }

  void AddOwnText(std::string text) {
    if (internal::Content::Chunk* chunk = AddChunk(text)) chunk->set_own_text(std::move(text));
  }

  // Null if the page has all the chunks that it may have.
  internal::Content::Chunk* AddChunk(absl::string_view text) {
    is_whole_ = std::cmp_less(content_.chunks_size(), kMaxChunks);
    if (!is_whole_) return nullptr;
    internal::Content::Chunk& chunk = *content_.add_chunks();
    const uint64_t digest = base::MakeNumericId({SectionId(), text});
    chunk.set_digest(digest + repeats_[digest]++);
    for (const Section& section : sections_) chunk.add_headings(section.heading);
    return &chunk;
  }

  const Markdown& markdown_;
  const size_t size_;
  internal::Content& content_;
  // Those that the next block is in, outermost first.
  std::vector<Section> sections_;
  // How many chunks have had each digest of headings and text.
  absl::flat_hash_map<uint64_t, uint32_t> repeats_;
  bool is_whole_ = true;
};

}  // namespace

bool AddChunks(const Markdown& markdown, size_t size, internal::Content& content) {
  return Chunker(markdown, size, content).Run();
}

}  // namespace parallax::extractor
