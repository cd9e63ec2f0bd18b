#ifndef PARALLAX_AUDITOR_INDEX_STORAGE_URL_INTERNER_H_
#define PARALLAX_AUDITOR_INDEX_STORAGE_URL_INTERNER_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/index/indexed_page.h"
#include "auditor/index/storage/scratch.h"
#include "auditor/index/storage/string_interner.h"

namespace parallax::auditor {

// Numbers URLs from 1 up, with one number for all spellings of a URL. The spelling that it gives
// back does not depend on the order in which they came.
class UrlInterner {
 public:
  // Where a spelling is from. A later kind wins, and then the alphabetically first.
  enum class Source : uint8_t { kMention, kRedirect, kRequest };

  explicit UrlInterner(Scratch& scratch) : keys_(scratch), texts_(scratch), spellings_(scratch) {}

  UrlId NumberOf(absl::string_view url, Source source = Source::kMention);
  // "" for 0.
  std::string operator[](UrlId url) const;
  // The highest number.
  uint32_t count() const { return keys_.count(); }

 private:
  struct Spelling {
    // Empty for the comparison key itself.
    Extent text;
    Source source;
  };

  StringInterner keys_;
  ScratchTexts texts_;
  ScratchArray<Spelling> spellings_;
  // Some URL is not spelled as its key. Most sites have none, and are spared the look-ups.
  bool has_other_spelling_ = false;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_INDEX_STORAGE_URL_INTERNER_H_
