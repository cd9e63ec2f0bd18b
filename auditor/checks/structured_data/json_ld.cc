#include "auditor/checks/structured_data/json_ld.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "nlohmann/json.hpp"

namespace parallax::auditor {
namespace {

using Json = nlohmann::json;

constexpr int kMaxDepth = 32;
constexpr int kMaxFindings = 20;

bool IsBlank(const Json& value) {
  if (!value.is_string()) return value.empty();
  return absl::StripAsciiWhitespace(value.get_ref<const std::string&>()).empty();
}

bool States(const Json& node, const std::string& property) {
  const auto value = node.find(property);
  return value != node.end() && !IsBlank(*value);
}

// schema.org's context lets "type" and "id" stand for "@type" and "@id".
const Json& Keyword(const Json& node, const std::string& name) {
  static const Json& absent = *new Json;
  auto value = node.find("@" + name);
  if (value == node.end()) value = node.find(name);
  return value == node.end() ? absent : *value;
}

std::string TextIn(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

bool IsOfType(const Json& node, absl::string_view wanted) {
  // Iterating over a string visits that string.
  return std::ranges::any_of(Keyword(node, "type"), [&](const Json& type) {
    const std::string name = TextIn(type);
    return name.substr(name.find_last_of("/:") + 1) == wanted;
  });
}

// It only points at a node that is described elsewhere, maybe on another page.
bool IsReference(const Json& node) {
  const size_t keywords = node.count("@id") + node.count("@type") + node.count("@context");
  return node.contains("@id") && node.size() == keywords;
}

// The JSON-LD nodes of one pass. Those with one @id describe one thing.
class NodeSet {
 public:
  struct Node {
    const Json* json = nullptr;
    // The property whose value it is; "" at the top or in a top-level @graph.
    std::string role;
    bool has_context = false;
  };

  explicit NodeSet(const v1::Pass& pass) {
    for (const v1::StructuredDataBlock& block : pass.structured_data()) {
      const Json& root =
          blocks_.emplace_back(Json::parse(block.raw(), nullptr, /*allow_exceptions=*/false));
      Collect({.json = &root}, /*depth=*/0);
    }
  }

  const std::vector<Node>& nodes() const { return nodes_; }

  // Whether any node about the same thing states `property`.
  bool Has(const Json& node, const std::string& property) const {
    if (States(node, property)) return true;
    const auto known = properties_by_id_.find(TextIn(Keyword(node, "id")));
    return known != properties_by_id_.end() && known->second.contains(property);
  }

 private:
  void Collect(Node node, int depth) {
    const Json& json = *node.json;
    if (depth > kMaxDepth) return;
    if (json.is_array()) {
      for (const Json& each : json) Collect({&each, node.role, node.has_context}, depth + 1);
    }
    if (!json.is_object()) return;
    node.has_context |= States(json, "@context");
    nodes_.push_back(node);
    const std::string id = TextIn(Keyword(json, "id"));
    // An offer or a review may name its product, instead of the other way round.
    if (!id.empty() && node.role == "itemOffered") properties_by_id_[id].insert("offers");
    if (!id.empty() && node.role == "itemReviewed") properties_by_id_[id].insert("review");
    for (auto member = json.begin(); member != json.end(); ++member) {
      const std::string& key = member.key();
      if (!id.empty() && !IsBlank(*member)) properties_by_id_[id].insert(key);
      if (key == "@context" || !member->is_structured()) continue;
      Collect({&*member, key == "@graph" ? node.role : key, node.has_context}, depth + 1);
    }
  }

  std::deque<Json> blocks_;
  std::vector<Node> nodes_;
  std::map<std::string, std::set<std::string>> properties_by_id_;
};

// A node's type, name and id, or failing those its keys.
std::string Describe(const Json& node) {
  std::vector<std::string> parts;
  for (const Json& type : Keyword(node, "type")) parts.push_back(TextIn(type));
  if (const std::string name = TextIn(Keyword(node, "name")); !name.empty()) {
    parts.push_back(absl::StrCat("\"", name, "\""));
  }
  if (const std::string id = TextIn(Keyword(node, "id")); !id.empty()) parts.push_back(id);
  if (!parts.empty()) return absl::StrJoin(parts, " ");
  for (auto member = node.begin(); member != node.end(); ++member) parts.push_back(member.key());
  return absl::StrCat("{", absl::StrJoin(parts, ", "), "}");
}

bool HasJsonLd(const AuditedPage& page, Reporter& report) {
  return IsLiveHtml(page, report) && HasNoFailedRender(page, report) &&
         !page.shown().facts.structured_data().empty();
}

void ParseError(const AuditedPage& page, Reporter& report) {
  int number = 0;
  int broken = 0;
  for (const v1::StructuredDataBlock& block : page.shown().facts.structured_data()) {
    ++number;
    if (!block.has_parse_error()) continue;
    // Counted among the broken ones, so that adding a sound block changes no finding's id.
    report.Fail({.message = absl::StrCat("JSON-LD block ", number, ": ", block.parse_error()),
                 .variant = absl::StrCat(++broken),
                 .evidence = {{"block", absl::StrCat(number)}, {"error", block.parse_error()}}});
    if (broken == kMaxFindings) return;
  }
}

// The nodes at fault, by the message that says what they lack.
using Lacks = std::map<std::string, std::set<std::string>>;

void ReportLacks(const AuditedPage& page, const Lacks& lacks, Reporter& report) {
  if (lacks.empty() || !IsListComplete(page, "structuredData", report)) return;
  for (const auto& [message, nodes] : lacks) {
    report.Fail({.message = message,
                 .variant = message,
                 .evidence = {{"nodes", absl::StrJoin(nodes, "; ")}}});
  }
}

void MissingContextOrType(const AuditedPage& page, Reporter& report) {
  const NodeSet set(page.shown().facts);
  Lacks lacks;
  for (const NodeSet::Node& node : set.nodes()) {
    const Json& json = *node.json;
    const bool is_typed = set.Has(json, "@type") || set.Has(json, "type");
    const bool is_wrapper = json.contains("@graph") || json.size() == json.count("@context");
    if (!node.role.empty() || is_wrapper || (IsReference(json) && !json.contains("@type")))
      continue;
    if (node.has_context && is_typed) continue;
    const char* missing = is_typed ? "@context" : "@type";
    if (!is_typed && !node.has_context) missing = "@context and @type";
    lacks[absl::StrCat("A JSON-LD node lacks ", missing)].insert(Describe(json));
  }
  ReportLacks(page, lacks, report);
}

void RequiredPropertyMissing(const AuditedPage& page, Reporter& report) {
  const NodeSet set(page.shown().facts);
  Lacks lacks;
  for (const NodeSet::Node& node : set.nodes()) {
    const Json& json = *node.json;
    if (IsReference(json)) continue;
    if (IsOfType(json, "BreadcrumbList") && !set.Has(json, "itemListElement")) {
      lacks["A BreadcrumbList has no itemListElement"].insert(Describe(json));
    }
    // A product that another node only mentions asks for no rich result.
    if (!IsOfType(json, "Product") || !(node.role.empty() || node.role == "mainEntity")) continue;
    if (!set.Has(json, "name")) lacks["A Product has no name"].insert(Describe(json));
    if (!set.Has(json, "offers") && !set.Has(json, "review") && !set.Has(json, "aggregateRating")) {
      lacks["A Product has no offers, review or aggregateRating"].insert(Describe(json));
    }
  }
  ReportLacks(page, lacks, report);
}

}  // namespace

std::vector<Check> JsonLdChecks() {
  return {
      {.id = "jsonld-parse-error",
       .severity = kError,
       .summary = "A JSON-LD block is not valid JSON",
       .why = "The whole block is thrown away, and with it the rich result that it was for.",
       .fix = "Write it with a JSON encoder instead of a text template. Trailing commas, comments "
              "and bare quotes or line breaks in strings are the usual causes.",
       .when = HasJsonLd,
       .page = ParseError},

      {.id = "jsonld-missing-context-or-type",
       .severity = kWarning,
       .summary = "A top-level JSON-LD node has no @context or no @type",
       .why = "Without both, nothing says what the node describes or what its keys mean.",
       .fix = "Add \"@context\": \"https://schema.org\" to the block, and a @type to each node.",
       .when = HasJsonLd,
       .page = MissingContextOrType},

      {.id = "jsonld-required-property-missing",
       .severity = kWarning,
       .summary = "A Product or BreadcrumbList lacks what its rich result needs",
       .why = "Google shows no price, stars or breadcrumb trail from an incomplete item.",
       .fix = "Give a Product a name and one of offers, review and aggregateRating. Give a "
              "BreadcrumbList its itemListElement.",
       .when = HasJsonLd,
       .page = RequiredPropertyMissing},
  };
}

}  // namespace parallax::auditor
