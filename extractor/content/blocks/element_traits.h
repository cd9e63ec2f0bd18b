#ifndef PARALLAX_EXTRACTOR_CONTENT_BLOCKS_ELEMENT_TRAITS_H_
#define PARALLAX_EXTRACTOR_CONTENT_BLOCKS_ELEMENT_TRAITS_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "extractor/content/blocks/block_model.h"
#include "extractor/content/blocks/hints.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// What one element means to the block model.
struct ElementTraits {
  uint64_t shape = 0;
  // As in `Box`.
  Range classes;
  Range id;
  Hints hints;
  BoxKind kind = BoxKind::kGeneric;
  Style style = Style::kPlain;
  // A <section> or the like with no class of its own, as manuals nest them.
  bool is_bare_section = false;
};

// Reads the traits of one document's elements, and each distinct class list only once.
class TraitReader {
 public:
  // It keeps classes and ids in `model`, which must outlive it.
  explicit TraitReader(BlockModel& model) : model_(model) {}

  // The id of a bare section `in_bare_section` repeats its heading, so it gives no hints.
  ElementTraits Read(const Element& element, bool in_bare_section);

 private:
  BlockModel& model_;
  // By `ElementTraits::shape`.
  absl::flat_hash_map<uint64_t, ElementTraits> known_;
};

// The programming language that the element names for the code within it, or "".
absl::string_view CodeLanguageOf(const Element& element);

// The URL of an <img> as written, lazily loaded or not, or "" for an icon or a tracking pixel.
absl::string_view ImageSourceOf(const Element& element);

// The attribute as a number within the bounds, or `low` if it is none.
uint32_t NumberOf(const Element& element, absl::string_view attribute, uint32_t low, uint32_t high);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_BLOCKS_ELEMENT_TRAITS_H_
