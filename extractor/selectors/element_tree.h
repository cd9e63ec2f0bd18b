#ifndef PARALLAX_EXTRACTOR_SELECTORS_ELEMENT_TREE_H_
#define PARALLAX_EXTRACTOR_SELECTORS_ELEMENT_TREE_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "extractor/html/element.h"

namespace parallax::extractor {

// A document's events, kept so that selectors can look in every direction. Elements are numbered in
// document order, from 0 for the root. As in a browser, an inert <template> has no children.
class ElementTree final : public DocumentEvents {
 public:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

  struct Node {
    Element element;
    uint32_t parent = kNone;
    uint32_t previous_sibling = kNone;
    // The number of the first element after its end tag.
    uint32_t end = 0;
    // Its part of all the document's text.
    size_t text_begin = 0;
    size_t text_end = 0;
  };

  void HeadWrittenUpTo(size_t offset) override { head_end_ = offset; }
  void Open(const Element& element) override;
  void Text(absl::string_view text) override;
  void Close() override;

  // The rest is for after the last event.
  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  const Node& operator[](uint32_t number) const { return nodes_[number]; }

  // Sends the document again, or one element of it.
  void Play(DocumentEvents& events) const;
  void Play(uint32_t number, DocumentEvents& events) const;

 private:
  absl::string_view Keep(absl::string_view text);

  // What the elements' views point into.
  std::pmr::monotonic_buffer_resource arena_;
  std::vector<Node> nodes_;
  std::string text_;
  size_t head_end_ = 0;
  uint32_t innermost_ = kNone;
  uint32_t last_child_ = kNone;
  // The depth within an inert <template>, which itself is at 1.
  size_t inert_depth_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_SELECTORS_ELEMENT_TREE_H_
