#ifndef PARALLAX_AUDITOR_INDEX_STORAGE_STRING_INTERNER_H_
#define PARALLAX_AUDITOR_INDEX_STORAGE_STRING_INTERNER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/index/storage/scratch.h"

namespace parallax::auditor {

// A 64-bit hash that holds within one process.
uint64_t HashOfText(absl::string_view text);

// Numbers distinct texts from 1 up, in the order in which they come. Texts are told apart by
// `HashOfText` alone, which confuses two of a million in one run out of thirty million.
//
// It is an extendible hash table: a full bucket splits by itself, so no call takes long.
class StringInterner {
 public:
  explicit StringInterner(Scratch& scratch)
      : scratch_(scratch), texts_(scratch), extents_(scratch) {}

  uint32_t NumberOf(absl::string_view text);
  // "" for 0.
  std::string operator[](uint32_t number) const { return texts_[extents_[number]]; }
  // The highest number.
  uint32_t count() const { return count_; }

 private:
  struct Bucket;

  size_t PlaceOf(uint64_t hash) const { return hash & (directory_.size() - 1); }
  void Split(uint64_t hash);

  Scratch& scratch_;
  ScratchTexts texts_;
  ScratchArray<Extent> extents_;
  // The bucket's block for each ending of a hash.
  std::vector<uint32_t> directory_;
  uint32_t count_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_STORAGE_STRING_INTERNER_H_
