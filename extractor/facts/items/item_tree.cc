#include "extractor/facts/items/item_tree.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/string_view.h"
#include "base/text/json_writer.h"

namespace parallax::extractor {
namespace {

// An item takes up to two levels of JSON, which readers follow to 64.
constexpr size_t kMaxDepth = 30;

bool FollowReferences(ItemTree& tree, size_t& budget) {
  for (ItemTree::Item& item : tree.items) {
    for (const size_t id : item.references) {
      const std::vector<uint32_t>& found = tree.properties_by_id[id];
      if (found.size() > budget) return false;
      budget -= found.size();
      item.properties.insert(item.properties.end(), found.begin(), found.end());
    }
    std::ranges::sort(item.properties);
    const auto repeats = std::ranges::unique(item.properties);
    item.properties.erase(repeats.begin(), repeats.end());
  }
  return true;
}

// Writes one top-level item.
class BlockWriter {
 public:
  BlockWriter(const ItemTree& tree, size_t budget) : tree_(tree), budget_(budget) {}

  std::optional<std::string> Write(uint32_t item) && {
    Item(item);
    return has_failed() ? std::nullopt : std::optional(std::move(json_));
  }

 private:
  bool has_failed() const { return is_too_deep_ || json_.size() > budget_; }

  void Item(uint32_t number) {
    is_too_deep_ |= path_.size() == kMaxDepth;
    if (has_failed()) return;
    const ItemTree::Item& item = tree_.items[number];
    json_ += path_.empty() ? R"({"@context":"https://schema.org")" : "{";
    path_.push_back(number);
    Member("@type", item.types, [&](const std::string& type) { Text(type); });
    if (!item.id.empty()) {
      Key("@id");
      Text(item.id);
    }
    for (const auto& [name, values] : ValuesByName(item)) {
      Member(name, values, [&](const ItemTree::Property* value) {
        value->item ? Item(*value->item) : Text(value->text);
      });
    }
    path_.pop_back();
    json_ += '}';
  }

  // References can make an item its own value, which is left out.
  std::map<absl::string_view, std::vector<const ItemTree::Property*>> ValuesByName(
      const ItemTree::Item& item) const {
    std::map<absl::string_view, std::vector<const ItemTree::Property*>> values;
    for (const uint32_t number : item.properties) {
      const ItemTree::Property& property = tree_.properties[number];
      if (property.item && std::ranges::count(path_, *property.item) > 0) continue;
      for (const std::string& name : property.names) values[name].push_back(&property);
    }
    return values;
  }

  template <typename Value, typename WriteValue>
  void Member(absl::string_view name, const std::vector<Value>& values, WriteValue write) {
    if (values.empty() || has_failed()) return;
    Key(name);
    if (values.size() > 1) json_ += '[';
    for (size_t i = 0; i < values.size() && !has_failed(); ++i) {
      if (i > 0) json_ += ',';
      write(values[i]);
    }
    if (values.size() > 1) json_ += ']';
  }

  void Key(absl::string_view name) {
    if (json_.back() != '{') json_ += ',';
    Text(name);
    json_ += ':';
  }

  void Text(absl::string_view text) { base::AppendJsonString(text, json_); }

  const ItemTree& tree_;
  const size_t budget_;
  std::string json_;
  // The items that are being written.
  std::vector<uint32_t> path_;
  bool is_too_deep_ = false;
};

}  // namespace

bool WriteAsJsonLd(ItemTree tree, size_t& budget,
                   google::protobuf::RepeatedPtrField<v1::StructuredDataBlock>& blocks) {
  if (!FollowReferences(tree, budget)) return false;
  std::vector<bool> is_nested(tree.items.size());
  for (const ItemTree::Item& item : tree.items) {
    for (const uint32_t number : item.properties) {
      if (const std::optional<uint32_t> value = tree.properties[number].item) {
        is_nested[*value] = true;
      }
    }
  }
  for (uint32_t number = 0; number < tree.items.size(); ++number) {
    const ItemTree::Item& item = tree.items[number];
    if (is_nested[number] || (item.types.empty() && item.properties.empty())) continue;
    std::optional<std::string> json = BlockWriter(tree, budget).Write(number);
    if (!json) return false;
    budget -= json->size();
    v1::StructuredDataBlock& block = *blocks.Add();
    if (!item.types.empty()) block.set_type(item.types.front());
    block.set_raw(*std::move(json));
  }
  return true;
}

}  // namespace parallax::extractor
