#include "auditor/checks/structured_data/schema_values.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "auditor/checks/structured_data/rich_results.h"
#include "auditor/checks/structured_data/schema_items.h"
#include "base/clock.h"
#include "base/text/suggest.h"
#include "base/text/utf8.h"
#include "re2/re2.h"
#include "web/schema/values.h"
#include "web/schema/vocabulary.h"

namespace parallax::auditor {
namespace {

namespace schema = web::schema;

// The items whose values a search engine shows, and all that they lead to.
struct ShownItems {
  explicit ShownItems(const AuditedPage& page) {
    absl::flat_hash_set<const SchemaItem*> seen;
    const auto add = [&](const SchemaItem* item) {
      if (item != nullptr && seen.insert(item).second) all.push_back(item);
    };
    for (const SchemaItem& item : page.Read<SchemaItems>().all) {
      if (item.IsA("Article") || item.IsA("Offer") || HasRequirements(item)) add(&item);
    }
    // The list grows meanwhile.
    for (size_t next = 0; next < all.size(); ++next) {
      for (const auto& [property, values] : all[next]->properties) {
        for (const SchemaValue& value : values) add(value.item);
      }
    }
  }

  std::vector<const SchemaItem*> all;
};

// A value of a property of an item.
struct Statement {
  const SchemaItem& item;
  absl::string_view property;
  const SchemaValue& value;
};

// Gives one finding for each property, on the first of its values for which `problem_of` is not "".
template <typename ProblemOf>
void JudgeValues(const AuditedPage& page, Reporter& report, ProblemOf problem_of) {
  constexpr size_t kMaxQuotedBytes = 100;
  absl::flat_hash_set<absl::string_view> reported;
  for (const SchemaItem* item : page.Read<ShownItems>().all) {
    for (const auto& [property, values] : item->properties) {
      for (const SchemaValue& value : values) {
        const std::string problem =
            value.text.empty() ? "" : problem_of(Statement{*item, property, value});
        if (problem.empty() || !reported.insert(property).second) continue;
        report.Fail(
            {.message = absl::StrCat(
                 property, " \"", base::TruncateUtf8(value.text, kMaxQuotedBytes), "\" ", problem),
             .variant = property,
             .evidence = {{"item", item->Label()}, {"property", property}, {"value", value.text}}});
      }
    }
  }
}

enum class TimeKind : uint8_t { kDate, kDateOrTime, kTime, kDuration };

// The properties that take nothing else. Those that also take text or a number are not among them.
std::optional<TimeKind> TimeKindOf(absl::string_view property) {
  static const auto& kinds = *[] {
    auto* table = new std::map<absl::string_view, TimeKind>;
    const auto add = [&](TimeKind kind, absl::string_view names) {
      for (const absl::string_view name : absl::StrSplit(names, ' ')) (*table)[name] = kind;
    };
    add(TimeKind::kDate,
        "applicationStartDate auditDate availableFrom availableThrough birthDate bookingTime "
        "commentTime contentReferenceTime coverageEndTime coverageStartTime datasetTimeInterval "
        "dateCreated dateDeleted dateIssued dateModified datePosted datePublished dateRead "
        "dateReceived dateSent dateVehicleFirstRegistered deathDate dissolutionDate dropoffTime "
        "endDate exceptDate expectedArrivalFrom expectedArrivalUntil expires foundingDate "
        "guidelineDate lastReviewed legislationDate legislationDateOfApplicability "
        "legislationDateVersion modelDate modifiedTime observationDate orderDate ownedFrom "
        "ownedThrough paymentDue paymentDueDate pickupTime previousStartDate priceValidUntil "
        "productionDate purchaseDate releaseDate scheduledPaymentDate scheduledTime "
        "sdDatePublished startDate timestamp uploadDate validFrom validThrough validUntil "
        "vehicleModelDate webCheckinTime");
    add(TimeKind::kDateOrTime,
        "arrivalTime availabilityEnds availabilityStarts checkinTime checkoutTime departureTime "
        "doorTime endTime startTime");
    add(TimeKind::kTime, "closes cutoffTime opens");
    add(TimeKind::kDuration,
        "activityDuration billingPeriod cookTime duration gracePeriod jobDuration leaseLength "
        "performTime prepTime processingTime termDuration timeRequired timeToComplete totalTime "
        "validFor");
    return table;
  }();
  const auto kind = kinds.find(property);
  return kind == kinds.end() ? std::nullopt : std::optional(kind->second);
}

void InvalidDate(const AuditedPage& page, Reporter& report) {
  JudgeValues(page, report, [](const Statement& stated) -> std::string {
    const std::optional<TimeKind> kind = TimeKindOf(stated.property);
    const std::string& text = stated.value.text;
    if (!kind || !stated.value.is_literal) return "";
    if (kind == TimeKind::kDuration) {
      return schema::IsDuration(text) ? "" : "is not an ISO 8601 duration, such as PT1H30M";
    }
    if (kind != TimeKind::kDate && schema::IsTime(text)) return "";
    if (kind == TimeKind::kTime) return "is not an ISO 8601 time, such as 09:30";
    return schema::IsDateOrInterval(text) ? ""
                                          : "is not a real date in ISO 8601, such as 2025-03-31";
  });
}

void InvalidPrice(const AuditedPage& page, Reporter& report) {
  JudgeValues(page, report, [](const Statement& stated) -> std::string {
    const SchemaValue& value = stated.value;
    const bool is_price = stated.property == "price" || stated.property == "lowPrice" ||
                          stated.property == "highPrice";
    if (!is_price || !value.is_literal) return "";
    const bool is_plain =
        value.is_number ? value.text[0] != '-' : schema::IsPlainNumber(value.text);
    return is_plain ? "" : "is not a plain number, such as 1299.00";
  });
}

void InvalidCurrency(const AuditedPage& page, Reporter& report) {
  JudgeValues(page, report, [](const Statement& stated) -> std::string {
    if (stated.property != "priceCurrency" || !stated.value.is_literal) return "";
    return schema::IsCurrency(stated.value.text) ? "" : "is not an ISO 4217 code, such as EUR";
  });
}

std::optional<double> NumberIn(const SchemaValue& value) {
  double number = 0;
  const bool is_plain =
      value.is_number || schema::IsPlainNumber(absl::StripPrefix(value.text, "-"));
  return is_plain && absl::SimpleAtod(value.text, &number) ? std::optional(number) : std::nullopt;
}

std::optional<double> BoundOf(const SchemaItem& rating, absl::string_view property, double usual) {
  const std::vector<SchemaValue>& values = rating.ValuesOf(property);
  return values.empty() ? usual : NumberIn(values[0]);
}

std::string ProblemOfRating(const Statement& stated) {
  static const LazyRE2 kOwnScale = {R"(\d+(\.\d+)? ?(%|/ ?\d+(\.\d+)?))"};
  if (!stated.value.is_literal) return "";
  if (stated.property == "ratingCount" || stated.property == "reviewCount") {
    const double count = NumberIn(stated.value).value_or(-1);
    return count >= 0 && count == std::floor(count) ? "" : "is not a whole number";
  }
  if (stated.property != "ratingValue" || RE2::FullMatch(stated.value.text, *kOwnScale)) return "";
  const std::optional<double> rating = NumberIn(stated.value);
  if (!rating) return "is not a number";
  const std::optional<double> worst = BoundOf(stated.item, "worstRating", 1);
  const std::optional<double> best = BoundOf(stated.item, "bestRating", 5);
  // In school marks, the best is the lowest.
  if (!worst || !best || (*rating - *worst) * (*rating - *best) <= 0) return "";
  return absl::StrCat("is outside its scale of ", *worst, " to ", *best);
}

void InvalidRating(const AuditedPage& page, Reporter& report) {
  JudgeValues(page, report, ProblemOfRating);
}

absl::string_view EnumerationOf(absl::string_view property) {
  if (property == "availability") return "ItemAvailability";
  if (property == "itemCondition") return "OfferItemCondition";
  return property == "eventStatus" ? "EventStatusType" : "";
}

void InvalidEnumeration(const AuditedPage& page, Reporter& report) {
  JudgeValues(page, report, [](const Statement& stated) -> std::string {
    const absl::string_view enumeration = EnumerationOf(stated.property);
    if (enumeration.empty()) return "";
    const std::string& text = stated.value.text;
    const std::vector<absl::string_view>& members = schema::MembersOf(enumeration);
    const absl::string_view name =
        schema::NameIn(text).value_or(absl::StripPrefix(text, "schema:"));
    if (std::ranges::count(members, name) > 0) return "";
    return absl::StrCat("is not one of ", base::OneOf(members));
  });
}

void Expired(const AuditedPage& page, Reporter& report) {
  const absl::CivilDay today =
      absl::ToCivilDay(base::FromProto(page.seen.observed_at()), absl::UTCTimeZone());
  JudgeValues(page, report, [&](const Statement& stated) -> std::string {
    const bool is_deadline = stated.property == "priceValidUntil" ||
                             (stated.property == "validThrough" && stated.item.IsA("JobPosting"));
    return is_deadline && schema::LastDayOf(stated.value.text).value_or(today) < today
               ? "has passed"
               : "";
  });
}

}  // namespace

std::vector<Check> SchemaValueChecks() {
  return {
      {.id = "schema-invalid-date",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "A date, time or duration in structured data is not ISO 8601",
       .why = "Search engines drop the value or guess at it, and may mix up the day and the month.",
       .fix = "Write 2025-03-31, 2025-03-31T18:00+02:00 or PT1H30M. In Microdata and RDFa, put "
              "that form in a datetime or content attribute.",
       .when = HasSchemaItems,
       .page = InvalidDate},

      {.id = "schema-invalid-price",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "A price in structured data is not a plain number",
       .why = "With a currency sign or a comma it is refused or misread, so results show no price "
              "or a wrong one.",
       .fix = "Write digits and a decimal point only, and name the currency in priceCurrency. In "
              "Microdata and RDFa, put the number in a content attribute.",
       .when = HasSchemaItems,
       .page = InvalidPrice},

      {.id = "schema-invalid-currency",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "A priceCurrency is not an ISO 4217 code",
       .why = "A price in an unknown currency cannot be shown or compared.",
       .fix = "Use the three-letter code, such as USD or EUR, and not a sign or a name.",
       .when = HasSchemaItems,
       .page = InvalidCurrency},

      {.id = "schema-invalid-rating",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "A rating is off its scale, or its count is not a whole number",
       .why = "Google shows no stars for it.",
       .fix = "Give bestRating and worstRating for any scale but 1 to 5, write numbers without "
              "commas or words, and leave the rating out until there is one.",
       .when = HasSchemaItems,
       .page = InvalidRating},

      {.id = "schema-invalid-enumeration",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "An availability, item condition or event status is not one of schema.org's",
       .why = "The value is ignored, so results cannot say that a product is in stock or that an "
              "event was called off.",
       .fix = "Use a member of the enumeration, such as https://schema.org/InStock.",
       .when = HasSchemaItems,
       .page = InvalidEnumeration},

      {.id = "schema-expired",
       .severity = kNotice,
       .facts_version = runtime::kContentAndResources,
       .summary = "A price or a job posting is past its own end date",
       .why = "Google may stop showing the offer or the job.",
       .fix = "Move the date on, leave it out, or take down what has really ended.",
       .when = HasSchemaItems,
       .page = Expired},
  };
}

}  // namespace parallax::auditor
