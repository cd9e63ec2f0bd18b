#include "auditor/checks/structured_data/schema_names.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/checks/structured_data/schema_items.h"
#include "base/text/suggest.h"
#include "web/schema/vocabulary.h"

namespace parallax::auditor {
namespace {

constexpr size_t kMaxFindings = 10;
// Longer than any name that a suggestion could be near.
constexpr size_t kMaxMisspeltBytes = 60;

// Each name with the first item that has it.
using Unknown = std::map<std::string, const SchemaItem*>;

void Note(const std::string& name, const SchemaItem& item, Unknown& unknown, Reporter& report) {
  if (item.has_unread_context) {
    report.NotEvaluated("the page's JSON-LD has a context that Parallax does not fetch");
  } else if (unknown.size() < kMaxFindings) {
    unknown.emplace(name, &item);
  }
}

// "" if there is none.
absl::string_view InOtherCase(absl::string_view name, const std::vector<absl::string_view>& known) {
  const auto found = std::ranges::find_if(
      known, [&](absl::string_view other) { return absl::EqualsIgnoreCase(name, other); });
  return found == known.end() ? "" : *found;
}

Fault FaultOf(absl::string_view kind, const std::string& name, const SchemaItem& item,
              const std::vector<absl::string_view>& known) {
  std::string hint;
  if (const absl::string_view respelt = InOtherCase(name, known); !respelt.empty()) {
    hint = absl::StrCat("; it is written ", respelt);
  } else if (name.size() <= kMaxMisspeltBytes) {
    hint = base::DidYouMean(name, known);
  }
  return {.message = absl::StrCat("schema.org has no ", kind, " \"", name, "\"", hint),
          .variant = name,
          .evidence = {{std::string(kind), name}, {"item", item.Label()}}};
}

void UnknownType(const AuditedPage& page, Reporter& report) {
  Unknown unknown;
  for (const SchemaItem& item : page.Read<SchemaItems>().all) {
    for (const std::string& type : item.types) {
      if (!web::schema::IsType(type)) Note(type, item, unknown, report);
    }
  }
  for (const auto& [type, item] : unknown) {
    Fault fault = FaultOf("type", type, *item, web::schema::Types());
    if (!InOtherCase(type, web::schema::Types()).empty()) fault.severity = kNotice;
    report.Fail(std::move(fault));
  }
}

void UnknownProperty(const AuditedPage& page, Reporter& report) {
  Unknown unknown;
  for (const SchemaItem& item : page.Read<SchemaItems>().all) {
    if (std::ranges::none_of(item.types, web::schema::IsType)) continue;
    for (const auto& [name, values] : item.properties) {
      if (absl::EndsWith(name, "-input") || absl::EndsWith(name, "-output")) continue;
      if (!web::schema::IsProperty(name)) Note(name, item, unknown, report);
    }
  }
  for (const auto& [name, item] : unknown) {
    report.Fail(FaultOf("property", name, *item, web::schema::Properties()));
  }
}

}  // namespace

std::vector<Check> SchemaNameChecks() {
  return {
      {.id = "schema-unknown-type",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "Structured data has a type that schema.org does not know",
       .why = "Search engines pass over the whole item. The finding is a notice if only the letter "
              "case is wrong, which some of them forgive.",
       .fix = "Spell the type as schema.org does, or use the nearest one that it has.",
       .when = HasSchemaItems,
       .page = UnknownType},

      {.id = "schema-unknown-property",
       .severity = kNotice,
       .facts_version = runtime::kContentAndResources,
       .summary = "Structured data has a property that schema.org does not know",
       .why = "Its value is ignored. Most often it is a misspelling of one that counts.",
       .fix = "Correct the name. Put facts of your own in additionalProperty, or under another "
              "vocabulary's prefix.",
       .when = HasSchemaItems,
       .page = UnknownProperty},
  };
}

}  // namespace parallax::auditor
