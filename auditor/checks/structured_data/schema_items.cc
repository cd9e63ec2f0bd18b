#include "auditor/checks/structured_data/schema_items.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/engine/conditions.h"
#include "base/text/utf8.h"
#include "nlohmann/json.hpp"
#include "web/schema/vocabulary.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

using Json = nlohmann::json;

absl::string_view TextIn(const Json& value) {
  return value.is_string() ? absl::StripAsciiWhitespace(value.get_ref<const std::string&>()) : "";
}

const Json& MemberOf(const Json& node, const char* key) {
  static const Json& absent = *new Json;
  const auto member = node.find(key);
  return member == node.end() ? absent : *member;
}

// JSON-LD lets one value stand for a list of one.
template <typename Visit>
void ForEachIn(const Json& value, Visit visit) {
  if (!value.is_array()) return visit(value);
  for (const Json& each : value) visit(each);
}

// What the contexts around a node say of its names. No context is ever fetched.
class Context {
 public:
  Context() = default;
  // `outer` and `written` must outlive it.
  Context(const Context& outer, const Json& written)
      : outer_(&outer), is_schema_(outer.is_schema_), is_unread_(outer.is_unread_) {
    ForEachIn(written, [&](const Json& part) { Add(part); });
  }

  bool is_unread() const { return is_unread_; }

  // schema.org's name for a term, a prefixed name or an IRI, or else a keyword, or else "".
  std::string NameOf(absl::string_view written) const {
    if (const Json* definition = DefinitionOf(written)) {
      const absl::string_view meaning = IriIn(*definition);
      if (!meaning.empty() || !definition->is_object()) written = meaning;
    }
    if (written == "type" || written == "id") return absl::StrCat("@", written);
    const size_t colon = written.find(':');
    if (colon == absl::string_view::npos) {
      return is_schema_ || absl::StartsWith(written, "@") ? std::string(written) : "";
    }
    const absl::string_view prefix = written.substr(0, colon);
    const absl::string_view rest = written.substr(colon + 1);
    if (const Json* definition = DefinitionOf(prefix)) {
      return web::schema::NameIn(IriIn(*definition)) == "" ? std::string(rest) : "";
    }
    return std::string(prefix == "schema" ? rest : web::schema::NameIn(written).value_or(""));
  }

 private:
  static absl::string_view IriIn(const Json& definition) {
    return TextIn(definition.is_object() ? MemberOf(definition, "@id") : definition);
  }

  void Add(const Json& part) {
    if (part.is_null()) {
      *this = Context();
    } else if (part.is_object()) {
      for (auto term = part.begin(); term != part.end(); ++term) terms_[term.key()] = &*term;
      if (part.contains("@vocab")) is_schema_ = web::schema::NameIn(TextIn(part["@vocab"])) == "";
    } else if (web::schema::NameIn(TextIn(part)) || TextIn(part) == "schema.org") {
      is_schema_ = true;
    } else {
      is_unread_ = true;
    }
  }

  const Json* DefinitionOf(absl::string_view term) const {
    if (const auto own = terms_.find(term); own != terms_.end()) return own->second;
    return outer_ == nullptr ? nullptr : outer_->DefinitionOf(term);
  }

  const Context* outer_ = nullptr;
  absl::flat_hash_map<std::string, const Json*> terms_;
  // A bare term is one of schema.org's.
  bool is_schema_ = false;
  bool is_unread_ = false;
};

// The extractor has bounded the depth of every block.
class ItemReader {
 public:
  ItemReader(const std::string& url, std::deque<SchemaItem>& items)
      : base_(web::Url::Parse(url)), items_(items) {}

  void ReadBlock(const v1::StructuredDataBlock& block, bool is_json_ld) {
    is_json_ld_ = is_json_ld;
    ReadTopLevel(Json::parse(block.raw(), nullptr, /*allow_exceptions=*/false), Context());
  }

  // Microdata and RDFa refer to an item by a link to its id.
  void Finish() {
    for (SchemaItem& item : items_) {
      for (auto& [property, values] : item.properties) {
        for (SchemaValue& value : values) ResolveLink(property, value);
      }
    }
  }

 private:
  void ReadTopLevel(const Json& value, const Context& context) {
    ForEachIn(value, [&](const Json& node) {
      if (node.is_array()) ReadTopLevel(node, context);
      if (!node.is_object()) return;
      // A node with no more than an id and a type points at one that is described elsewhere.
      const size_t keywords = node.count("@id") + node.count("@type") + node.count("@context");
      ReadNode(node, context).is_top_level |= node.size() > keywords || !node.contains("@id");
    });
  }

  SchemaItem& ReadNode(const Json& node, const Context& outer) {
    std::optional<Context> own;
    if (node.contains("@context")) own.emplace(outer, node["@context"]);
    const Context& context = own ? *own : outer;
    SchemaItem& item = ItemWithId(IdOf(node));
    item.is_json_ld |= is_json_ld_;
    item.has_unread_context |= context.is_unread();
    for (auto member = node.begin(); member != node.end(); ++member) {
      if (member.key() != "@context")
        ReadMember(context.NameOf(member.key()), *member, context, item);
    }
    return item;
  }

  void ReadMember(const std::string& name, const Json& value, const Context& context,
                  SchemaItem& item) {
    if (name == "@type") {
      ForEachIn(value, [&](const Json& type) {
        std::string type_name = context.NameOf(TextIn(type));
        if (!type_name.empty()) item.types.insert(std::move(type_name));
      });
    } else if (name == "@graph" || name == "@included") {
      ReadTopLevel(value, context);
    } else if (name == "@reverse" && value.is_object()) {
      for (auto member = value.begin(); member != value.end(); ++member) {
        ReadReverse(context.NameOf(member.key()), *member, context, item);
      }
    } else if (name.empty()) {
      // Another vocabulary's property may hold items of this one.
      std::vector<SchemaValue> unused;
      ReadValues(name, value, context, unused);
    } else if (name[0] != '@') {
      ReadValues(name, value, context, item.properties[name]);
    }
  }

  void ReadReverse(const std::string& property, const Json& subjects, const Context& context,
                   SchemaItem& item) {
    ForEachIn(subjects, [&](const Json& subject) {
      if (!subject.is_object() || property.empty()) return;
      ReadNode(subject, context).properties[property].push_back({.item = &item});
      item.roles.insert(property);
    });
  }

  void ReadValues(const std::string& property, const Json& value, const Context& context,
                  std::vector<SchemaValue>& values) {
    if (value.is_array()) {
      for (const Json& each : value) ReadValues(property, each, context, values);
    } else if (value.is_object()) {
      for (const char* wrapper : {"@value", "@list", "@set"}) {
        if (value.contains(wrapper)) return ReadValues(property, value[wrapper], context, values);
      }
      SchemaItem& item = ReadNode(value, context);
      item.roles.insert(property);
      values.push_back({.item = &item, .text = std::string(IdOf(value))});
    } else if (!value.is_null()) {
      std::string text = value.is_string() ? std::string(TextIn(value)) : value.dump();
      if (text.empty()) return;
      values.push_back(
          {.text = std::move(text), .is_literal = true, .is_number = value.is_number()});
    }
  }

  void ResolveLink(const std::string& property, SchemaValue& value) {
    // An item's own address often is its id too, and is not meant as a reference.
    if (!value.is_literal || by_id_.empty() || property == "url") return;
    if (value.text[0] != '#' && value.text[0] != '/' && !absl::StartsWith(value.text, "http"))
      return;
    const auto target = by_id_.find(FullId(value.text));
    if (target == by_id_.end()) return;
    value.item = target->second;
    target->second->roles.insert(property);
  }

  // schema.org's context lets "id" stand for "@id".
  static absl::string_view IdOf(const Json& node) {
    return TextIn(MemberOf(node, node.contains("@id") ? "@id" : "id"));
  }

  std::string FullId(absl::string_view id) const {
    const size_t mark = std::min(id.find('#'), id.size());
    const std::optional<web::Url> url =
        base_.ok() ? base_->Resolve(id.substr(0, mark)) : std::nullopt;
    return url ? absl::StrCat(url->href(), id.substr(mark)) : std::string(id);
  }

  SchemaItem& ItemWithId(absl::string_view id) {
    if (id.empty()) return items_.emplace_back();
    SchemaItem*& known = by_id_[FullId(id)];
    if (known == nullptr) known = &items_.emplace_back();
    return *known;
  }

  const absl::StatusOr<web::Url> base_;
  std::deque<SchemaItem>& items_;
  absl::flat_hash_map<std::string, SchemaItem*> by_id_;
  bool is_json_ld_ = false;
};

}  // namespace

bool SchemaItem::IsA(absl::string_view type) const {
  return std::ranges::any_of(types,
                             [&](const std::string& own) { return web::schema::IsA(own, type); });
}

const std::vector<SchemaValue>& SchemaItem::ValuesOf(absl::string_view property) const {
  static const auto& none = *new std::vector<SchemaValue>;
  const auto values = properties.find(property);
  return values == properties.end() ? none : values->second;
}

std::string SchemaItem::Label() const {
  constexpr size_t kMaxNameBytes = 80;
  std::string type = types.empty() ? "An item" : *types.begin();
  const std::vector<SchemaValue>& names = ValuesOf("name");
  if (names.empty()) return type;
  return absl::StrCat(type, " \"", base::TruncateUtf8(names[0].text, kMaxNameBytes), "\"");
}

SchemaItems::SchemaItems(const AuditedPage& page) {
  const v1::Pass& pass = page.shown().facts;
  ItemReader reader(page.url(), all);
  for (const auto& block : pass.structured_data()) reader.ReadBlock(block, /*is_json_ld=*/true);
  for (const auto& block : pass.microdata()) reader.ReadBlock(block, /*is_json_ld=*/false);
  for (const auto& block : pass.rdfa()) reader.ReadBlock(block, /*is_json_ld=*/false);
  reader.Finish();
}

bool HasSchemaItems(const AuditedPage& page, Reporter& report) {
  const v1::Pass& pass = page.shown().facts;
  return IsContentPage(page, report) && HasNoFailedRender(page, report) &&
         IsListComplete(page, "structuredData", report) &&
         IsListComplete(page, "markupItems", report) &&
         !(pass.structured_data().empty() && pass.microdata().empty() && pass.rdfa().empty());
}

}  // namespace parallax::auditor
