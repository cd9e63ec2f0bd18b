#ifndef PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PIECE_PACKER_H_
#define PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PIECE_PACKER_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace parallax::extractor {

// The Unicode code points of UTF-8 `text`.
size_t CountCharacters(absl::string_view text);
// The bytes of the first character of `text`, which is not empty.
absl::string_view FirstCharacter(absl::string_view text);

// What a block may be cut into.
struct PieceLimits {
  // The limits that are left when each piece gets `frame` more characters around it.
  PieceLimits Inside(size_t frame) const;

  // In characters. The first piece may have less room than the others.
  size_t first_room = 0;
  size_t room = 0;
  size_t max_pieces = 0;
};

// Fills one piece after another with the lines, sentences or words of a block.
class PiecePacker {
 public:
  // In prose, a piece that would start a heading, list or quote by chance gets a backslash.
  enum class Text { kProse, kVerbatim };

  PiecePacker(PieceLimits limits, Text text) : limits_(limits), text_(text) {}

  // Whether `unit` needs no cut, given a piece of its own.
  bool Fits(absl::string_view unit) const { return SizeAtStart(unit) <= limits_.room; }
  // `separator` goes before the unit unless that starts a piece.
  void Add(absl::string_view separator, absl::string_view unit);

  // The first is empty if no unit fits its room.
  std::vector<std::string> Finish() &&;

 private:
  size_t SizeAtStart(absl::string_view unit) const;

  const PieceLimits limits_;
  const Text text_;
  std::vector<std::string> pieces_ = {""};
  bool has_units_ = false;
  // Of the last piece.
  size_t size_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_CHUNKS_PIECE_PACKER_H_
