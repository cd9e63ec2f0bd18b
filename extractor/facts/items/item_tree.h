#ifndef PARALLAX_EXTRACTOR_FACTS_ITEMS_ITEM_TREE_H_
#define PARALLAX_EXTRACTOR_FACTS_ITEMS_ITEM_TREE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// The items of a document in one syntax. A name is one of schema.org's, or else a whole IRI.
struct ItemTree {
  struct Item {
    std::vector<std::string> types;
    std::string id;
    std::vector<uint32_t> properties;
    // Hashes of the ids of other elements that hold its properties, from Microdata's itemref.
    std::vector<size_t> references;
  };

  struct Property {
    std::vector<std::string> names;
    // Its value is an item, or else text.
    std::optional<uint32_t> item;
    std::string text;
  };

  std::vector<Item> items;
  std::vector<Property> properties;
  // By the hash of an element's id, the properties in it that are of no item within it.
  absl::flat_hash_map<size_t, std::vector<uint32_t>> properties_by_id;
};

// Adds a block of JSON-LD for each top-level item, and takes their size from `budget`. False if
// that runs out, or items nest too deep.
bool WriteAsJsonLd(ItemTree tree, size_t& budget,
                   google::protobuf::RepeatedPtrField<v1::StructuredDataBlock>& blocks);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_ITEMS_ITEM_TREE_H_
