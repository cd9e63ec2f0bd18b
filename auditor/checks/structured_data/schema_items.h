#ifndef PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_ITEMS_H_
#define PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_ITEMS_H_

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/reporter.h"

namespace parallax::auditor {

struct SchemaItem;

// One value of a property. None is null or blank.
struct SchemaValue {
  // Null for a text, a number or a boolean. A text that is the id of an item has both.
  const SchemaItem* item = nullptr;
  // Trimmed. For an item, its id as written.
  std::string text;
  bool is_literal = false;
  bool is_number = false;
};

// All that a page says of one thing, in schema.org's names. Other vocabularies are left out.
struct SchemaItem {
  // Whether one of its types is `type` or a subtype of it.
  bool IsA(absl::string_view type) const;
  const std::vector<SchemaValue>& ValuesOf(absl::string_view property) const;
  // "Product "Boots"".
  std::string Label() const;

  // As written, so they need not be in the vocabulary.
  std::set<std::string> types;
  // One that is written with no value has an empty list.
  std::map<std::string, std::vector<SchemaValue>, std::less<>> properties;
  // The properties of other items that have it as a value.
  std::set<std::string, std::less<>> roles;
  // It is described at the top of a block or of a @graph.
  bool is_top_level = false;
  bool is_json_ld = false;
  // A context that Parallax cannot read may define its names.
  bool has_unread_context = false;
};

// The items in the JSON-LD, Microdata and RDFa of the pass that is shown, for `AuditedPage::Read`.
// Nodes with one id are one item.
struct SchemaItems {
  explicit SchemaItems(const AuditedPage& page);
  SchemaItems(const SchemaItems&) = delete;
  SchemaItems& operator=(const SchemaItems&) = delete;

  std::deque<SchemaItem> all;
};

// For `Check::when`: an indexable page that has structured data, all of which was recorded.
bool HasSchemaItems(const AuditedPage& page, Reporter& report);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_CHECKS_STRUCTURED_DATA_SCHEMA_ITEMS_H_
