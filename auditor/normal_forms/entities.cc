#include "auditor/normal_forms/entities.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "auditor/normal_forms/text.h"
#include "nlohmann/json.hpp"

namespace parallax::auditor {
namespace {

using Json = nlohmann::json;

constexpr int kMaxDepth = 32;
// An offer may be an aggregate of offers, each with a price specification.
constexpr int kMaxOfferDepth = 3;
// References can make the offers of a page far more than its bytes.
constexpr int kMaxOffersRead = 100'000;

// The values of a property: none, one, or those of an array.
std::vector<const Json*> Values(const Json& node, const char* property) {
  const auto value = node.find(property);
  if (value == node.end()) return {};
  if (!value->is_array()) return {&*value};
  std::vector<const Json*> values;
  for (const Json& each : *value) values.push_back(&each);
  return values;
}

std::string TextOf(const Json& value) {
  if (value.is_string()) return NormalizeText(value.get_ref<const std::string&>());
  if (value.is_number()) return value.dump();
  for (const char* property : {"@value", "@id"}) {
    const auto inner = value.find(property);
    if (inner != value.end() && inner->is_primitive()) return TextOf(*inner);
  }
  return "";
}

std::string SchemaTerm(const Json& value) {
  const std::string text = TextOf(value);
  absl::string_view term = text;
  for (const char* prefix : {"https://", "http://", "www.", "schema.org/", "schema:"}) {
    absl::ConsumePrefix(&term, prefix);
  }
  return std::string(term);
}

std::string Price(const Json& value) {
  const std::string text = TextOf(value);
  double amount = 0;
  return absl::SimpleAtod(text, &amount) ? absl::StrFormat("%.15g", amount) : text;
}

// The entities of one pass.
class Graph {
 public:
  explicit Graph(const v1::Pass& pass) {
    for (const v1::StructuredDataBlock& block : pass.structured_data()) {
      Collect(blocks_.emplace_back(Json::parse(block.raw(), nullptr, /*allow_exceptions=*/false)),
              /*is_top=*/true, /*depth=*/0);
    }
    for (const auto& [node, is_top] : typed_) {
      Entity entity = Describe(*node);
      if (is_top) top_.insert(entity);
      all_.insert(std::move(entity));
    }
  }

  // The top-level entities that `other` has nowhere.
  std::vector<Entity> Without(const Graph& other) const {
    std::vector<Entity> missing;
    for (const Entity& entity : top_) {
      if (!other.all_.contains(entity)) missing.push_back(entity);
    }
    return missing;
  }

 private:
  void Collect(const Json& value, bool is_top, int depth) {
    if (depth > kMaxDepth) return;
    if (value.is_array()) {
      for (const Json& each : value) Collect(each, is_top, depth + 1);
    }
    if (!value.is_object()) return;
    if (value.contains("@type")) typed_.emplace_back(&value, is_top);
    if (value.contains("@id") && value.size() > 1) by_id_.emplace(TextOf(value["@id"]), &value);
    for (auto member = value.begin(); member != value.end(); ++member) {
      if (member.key() == "@context") continue;
      const bool stays_top = member.key() == "@graph" || member.key() == "mainEntity";
      Collect(*member, is_top && stays_top, depth + 1);
    }
  }

  const Json& Resolve(const Json& value) const {
    const auto node = value.size() == 1 ? by_id_.find(TextOf(value)) : by_id_.end();
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every value is part of a block.
    return node == by_id_.end() ? value : *node->second;
  }

  Entity Describe(const Json& node) {
    Entity entity;
    for (const Json* type : Values(node, "@type")) entity.types.insert(SchemaTerm(*type));
    std::set<std::string> names;
    for (const Json* name : Values(node, "name")) names.insert(TextOf(*name));
    entity.name = absl::StrJoin(names, " / ");
    AddTerms(node, /*depth=*/0, entity.terms);
    return entity;
  }

  void AddTerms(const Json& node, int depth, std::set<std::string>& terms) {
    for (const char* property : {"price", "lowPrice", "highPrice"}) {
      for (const Json* price : Values(node, property)) terms.insert("price " + Price(*price));
    }
    for (const Json* currency : Values(node, "priceCurrency")) {
      terms.insert("currency " + absl::AsciiStrToUpper(TextOf(*currency)));
    }
    for (const Json* state : Values(node, "availability")) {
      terms.insert("availability " + SchemaTerm(*state));
    }
    if (depth == kMaxOfferDepth || offers_read_ > kMaxOffersRead) return;
    for (const char* property : {"offers", "priceSpecification"}) {
      for (const Json* offer : Values(node, property)) {
        if (++offers_read_ <= kMaxOffersRead) AddTerms(Resolve(*offer), depth + 1, terms);
      }
    }
  }

  std::deque<Json> blocks_;
  std::vector<std::pair<const Json*, bool>> typed_;
  std::map<std::string, const Json*> by_id_;
  int offers_read_ = 0;
  std::set<Entity> top_;
  std::set<Entity> all_;
};

}  // namespace

std::string Entity::ToString() const {
  std::string text = absl::StrJoin(types, "/");
  if (!name.empty()) absl::StrAppend(&text, " \"", name, "\"");
  for (const std::string& term : terms) absl::StrAppend(&text, ", ", term);
  return text;
}

EntityChanges CompareEntities(const v1::Pass& raw, const v1::Pass& rendered) {
  if (std::ranges::equal(raw.structured_data(), rendered.structured_data(),
                         [](const auto& a, const auto& b) { return a.raw() == b.raw(); })) {
    return {};
  }
  const Graph raw_graph(raw);
  const Graph rendered_graph(rendered);
  EntityChanges changes = {.before = raw_graph.Without(rendered_graph)};
  std::set<std::set<std::string>> lost_types;
  for (const Entity& entity : changes.before) lost_types.insert(entity.types);
  for (Entity& entity : rendered_graph.Without(raw_graph)) {
    auto& list = lost_types.contains(entity.types) ? changes.after : changes.added;
    list.push_back(std::move(entity));
  }
  return changes;
}

}  // namespace parallax::auditor
