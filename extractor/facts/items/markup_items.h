#ifndef PARALLAX_EXTRACTOR_FACTS_ITEMS_MARKUP_ITEMS_H_
#define PARALLAX_EXTRACTOR_FACTS_ITEMS_MARKUP_ITEMS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "extractor/facts/items/item_tree.h"
#include "extractor/html/element.h"
#include "parallax/internal/parser.pb.h"

namespace parallax::extractor {

// Reads a document's Microdata and RDFa. It takes every event, those in templates too. Where a page
// has neither, it does no more than note the ids of the open elements, for itemref.
class MarkupItems {
 public:
  void Open(const Element& element) {
    ++depth_;
    if (!element.attributes.empty() || element.kind.tag == Tag::kTemplate) ReadElement(element);
  }
  void Text(absl::string_view text) {
    if (!captures_.empty()) CaptureText(text);
  }
  void Close() {
    if (depth_-- == innermost_) EndElement();
  }

  // Sets the pass's `microdata` and `rdfa`, or names "markupItems" in `cut_lists`.
  void Finish(internal::ParsedDocument& document) &&;

 private:
  // What holds within an element, for one syntax.
  struct Scope {
    // The item whose properties are there.
    std::optional<uint32_t> item;
    // Its number in `vocabularies_`.
    std::optional<uint32_t> vocabulary;
  };

  // An open element that has attributes of either syntax, or an id.
  struct Frame {
    uint32_t depth = 0;
    std::optional<size_t> id;
    bool is_inert = false;
    Scope microdata;
    Scope rdfa;
  };

  // A property whose value is the text of an open element.
  struct Capture {
    uint32_t depth = 0;
    ItemTree* tree = nullptr;
    uint32_t property = 0;
    // Where it starts in `text_`.
    size_t start = 0;
  };

  void ReadElement(const Element& element);
  void ReadMicrodata(const Element& element, Frame& frame);
  void IndexForItemref(uint32_t property, const Frame& frame);
  void ReadRdfa(const Element& element, Scope& scope);
  void ReadPrefixes(const Element& element);
  uint32_t AddVocabulary(absl::string_view iri);
  // The names in an attribute, in the form of `ItemTree`. Those of no vocabulary are left out.
  std::vector<std::string> Expand(absl::string_view list, const Scope& scope);
  uint32_t AddItem(ItemTree& tree, std::vector<std::string> types, absl::string_view id);
  // With neither `item` nor `text`, the value is the element's text.
  uint32_t AddProperty(ItemTree& tree, std::vector<std::string> names, std::optional<uint32_t> item,
                       std::optional<absl::string_view> text);
  void CaptureText(absl::string_view text);
  void EndElement();

  ItemTree microdata_;
  ItemTree rdfa_;
  std::vector<std::string> vocabularies_;
  // For the whole document: pages do not give one prefix two meanings.
  absl::flat_hash_map<std::string, std::string> prefixes_;
  uint32_t depth_ = 0;
  // The first stands for the document.
  std::vector<Frame> frames_ = {Frame()};
  // The depth of the last of them.
  uint32_t innermost_ = 0;
  std::vector<Capture> captures_;
  std::string text_;
  // Roughly, of all that is kept. Reading stops at a limit.
  size_t bytes_ = 0;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_ITEMS_MARKUP_ITEMS_H_
