#include "auditor/checks/structured_data/rich_results.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace parallax::auditor {
namespace {

// Spaces separate what an item needs, "|" alternatives, and "." the steps to a nested value.
using Requirements = absl::string_view;

// For items of one type that a top-level item leads to through any number of `via`.
struct NestedRule {
  absl::string_view type;
  absl::string_view via;
  Requirements needs;
  // A subtype with a rule of its own.
  absl::string_view except;
};

struct Rule {
  absl::string_view type;
  Requirements needs;
  std::vector<NestedRule> nested;
  absl::string_view except;
  v1::Severity severity = kWarning;
};

// These hold within every type that has a rule.
constexpr NestedRule kReview = {"Review", "review reviews", "author reviewRating.ratingValue"};
constexpr NestedRule kRating = {"AggregateRating", "aggregateRating",
                                "ratingValue ratingCount|reviewCount"};

std::vector<NestedRule> OffersVia(absl::string_view via) {
  return {{"Offer", via, "price|priceSpecification.price", "AggregateOffer"},
          {"AggregateOffer", via, "lowPrice priceCurrency"}};
}

const std::vector<Rule>& Rules() {
  static const auto& rules = *new std::vector<Rule>{
      {"Product", "name offers|review|aggregateRating", OffersVia("offers"), "ProductGroup"},
      {"ProductGroup", "name", OffersVia("hasVariant offers")},
      {"Review", "author reviewRating.ratingValue itemReviewed.name"},
      {"AggregateRating", "ratingValue ratingCount|reviewCount itemReviewed.name"},
      {"BreadcrumbList",
       "itemListElement",
       {{"ListItem", "itemListElement", "position name|item.name"}}},
      // Forums still mark their posts as UserComments, a retired kind of Event.
      {"Event", "name startDate location", {{"Place", "location", "address"}}, "UserInteraction"},
      {"JobPosting",
       "title description datePosted hiringOrganization jobLocation|applicantLocationRequirements",
       {{"PostalAddress", "jobLocation address", "addressCountry"}}},
      {"Recipe",
       "name image",
       {{"HowToStep", "recipeInstructions step itemListElement", "text|itemListElement"}}},
      {"VideoObject",
       "name thumbnailUrl uploadDate",
       {{"Clip", "hasPart", "name startOffset url"}}},
      {"LocalBusiness", "name address"},
      {.type = "SoftwareApplication",
       .needs = "name offers.price aggregateRating|review",
       .severity = kNotice},
      {"Course", "name description", {{"DataDownload", "distribution", "contentUrl"}}},
      {"Dataset", "name description", {{"DataDownload", "distribution", "contentUrl"}}},
      {"Movie", "name image"},
      {"QAPage",
       "mainEntity",
       {{"Question", "mainEntity", "name answerCount"},
        {"Answer", "mainEntity acceptedAnswer suggestedAnswer", "text"}}},
      {"DiscussionForumPosting",
       "author.name datePublished",
       {{"Comment", "comment", "author datePublished"}}},
  };
  return rules;
}

template <typename AnyRule>
bool Applies(const AnyRule& rule, const SchemaItem& item) {
  return item.IsA(rule.type) && (rule.except.empty() || !item.IsA(rule.except));
}

// An item that has no more than a type says nothing.
bool IsFilled(const SchemaValue& value) {
  return !value.text.empty() || std::ranges::any_of(value.item->properties, [](const auto& entry) {
    return !entry.second.empty();
  });
}

bool Has(const SchemaItem& item, absl::string_view path) {
  const std::pair<absl::string_view, absl::string_view> steps = absl::StrSplit(path, '.');
  // An offer or a review may name its product, instead of the other way round.
  if (path == "offers" && item.roles.contains("itemOffered")) return true;
  if (path == "review" && item.roles.contains("itemReviewed")) return true;
  return std::ranges::any_of(item.ValuesOf(steps.first), [&](const SchemaValue& value) {
    if (steps.second.empty()) return IsFilled(value);
    if (value.item != nullptr) return Has(*value.item, steps.second);
    // A text in place of a thing is its name, except in a breadcrumb, where it is a URL.
    return steps.second == "name" && steps.first != "item";
  });
}

// What is for another check to report, or is given by the item that this one belongs to.
bool IsWaived(const SchemaItem& item, absl::string_view type, absl::string_view need) {
  if (need == "itemReviewed.name") {
    return item.roles.contains("review") || item.roles.contains("reviews") ||
           item.roles.contains("aggregateRating");
  }
  return item.is_json_ld && (type == "Product" || type == "BreadcrumbList") &&
         item.types.contains(std::string(type));
}

// By the type of the item at fault, what it lacks.
using Lacks = std::map<absl::string_view, std::set<std::string>>;

void NoteLacks(const SchemaItem& item, absl::string_view type, Requirements needs, Lacks& lacks) {
  for (const absl::string_view need : absl::StrSplit(needs, ' ')) {
    const std::vector<absl::string_view> paths = absl::StrSplit(need, '|');
    if (std::ranges::none_of(paths, [&](absl::string_view path) { return Has(item, path); }) &&
        !IsWaived(item, type, need)) {
      lacks[type].insert(absl::StrJoin(paths, " or "));
    }
  }
}

// A bare reference, to an item that is described on another page, is not among them.
std::vector<const SchemaItem*> ItemsVia(const SchemaItem& top, absl::string_view via) {
  std::vector<const SchemaItem*> found = {&top};
  absl::flat_hash_set<const SchemaItem*> seen = {&top};
  for (size_t next = 0; next < found.size(); ++next) {
    for (const absl::string_view property : absl::StrSplit(via, ' ')) {
      for (const SchemaValue& value : found[next]->ValuesOf(property)) {
        if (value.item == nullptr || (!value.text.empty() && value.item->properties.empty()))
          continue;
        if (seen.insert(value.item).second) found.push_back(value.item);
      }
    }
  }
  found.erase(found.begin());
  return found;
}

// The last step of a trail is the page itself, and needs no link.
void NoteUnlinkedCrumbs(const SchemaItem& trail, Lacks& lacks) {
  std::vector<const SchemaItem*> crumbs = ItemsVia(trail, "itemListElement");
  const auto position = [](const SchemaItem* crumb) {
    const std::vector<SchemaValue>& values = crumb->ValuesOf("position");
    int number = 0;
    return !values.empty() && absl::SimpleAtoi(values[0].text, &number) ? number : -1;
  };
  if (std::ranges::count(crumbs, -1, position) == 0) std::ranges::sort(crumbs, {}, position);
  for (size_t i = 0; i + 1 < crumbs.size(); ++i) {
    if (crumbs[i]->IsA("ListItem")) NoteLacks(*crumbs[i], "ListItem", "item", lacks);
  }
}

void NoteLacksWithin(const SchemaItem& top, const Rule& rule, Lacks& lacks) {
  NoteLacks(top, rule.type, rule.needs, lacks);
  const auto apply = [&](const NestedRule& nested) {
    for (const SchemaItem* item : ItemsVia(top, nested.via)) {
      if (Applies(nested, *item)) NoteLacks(*item, nested.type, nested.needs, lacks);
    }
  };
  std::ranges::for_each(rule.nested, apply);
  // One that is top-level too is judged there.
  for (const NestedRule& nested : {kReview, kRating}) {
    for (const SchemaItem* item : ItemsVia(top, nested.via)) {
      if (Applies(nested, *item) && !item->is_top_level) {
        NoteLacks(*item, nested.type, nested.needs, lacks);
      }
    }
  }
  if (rule.type == "BreadcrumbList") NoteUnlinkedCrumbs(top, lacks);
}

// "Event lacks startDate; Place in Event lacks address".
std::string Describe(absl::string_view top, const Lacks& lacks) {
  std::vector<std::string> parts;
  for (const auto& [type, needs] : lacks) {
    parts.insert(type == top ? parts.begin() : parts.end(),
                 absl::StrCat(type, type == top ? "" : absl::StrCat(" in ", top), " lacks ",
                              absl::StrJoin(needs, ", ")));
  }
  return absl::StrJoin(parts, "; ");
}

void RequiredPropertyMissing(const AuditedPage& page, Reporter& report) {
  for (const Rule& rule : Rules()) {
    Lacks all;
    std::set<std::string> labels;
    for (const SchemaItem& item : page.Read<SchemaItems>().all) {
      if (!item.is_top_level || !Applies(rule, item)) continue;
      Lacks lacks;
      NoteLacksWithin(item, rule, lacks);
      if (!lacks.empty()) labels.insert(item.Label());
      for (auto& [type, needs] : lacks) all[type].merge(needs);
    }
    if (all.empty()) continue;
    if (page.seen.truncated())
      return report.NotEvaluated("the page was too large to record in full");
    report.Fail(
        {.message = Describe(rule.type, all),
         .severity = rule.severity,
         .variant = std::string(rule.type),
         .evidence = {{"type", std::string(rule.type)}, {"items", absl::StrJoin(labels, "; ")}}});
  }
}

}  // namespace

bool HasRequirements(const SchemaItem& item) {
  return std::ranges::any_of(Rules(), [&](const Rule& rule) { return item.IsA(rule.type); });
}

std::vector<Check> RichResultChecks() {
  return {
      {.id = "schema-required-property-missing",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "An item lacks a property that its rich result requires",
       .why =
           "Google shows no rich result for an incomplete product, review, breadcrumb trail, "
           "event, job, recipe, video, business, course, data set, film, question or forum post. "
           "For an app the finding is a notice.",
       .fix = "Add the properties that the finding names, with the values that the page shows.",
       .when = HasSchemaItems,
       .page = RequiredPropertyMissing},
  };
}

}  // namespace parallax::auditor
