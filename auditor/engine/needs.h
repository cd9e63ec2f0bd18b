#ifndef PARALLAX_AUDITOR_ENGINE_NEEDS_H_
#define PARALLAX_AUDITOR_ENGINE_NEEDS_H_

#include "absl/strings/string_view.h"
#include "auditor/engine/check.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::auditor {

// The decisions on whether a check is evaluated, from what its entry says it needs. A reason is ""
// where nothing is lacking.

inline constexpr absl::string_view kNoEarlierCrawl = "there is no earlier crawl to compare with";

// The needs that no site of a crawl with these options can meet.
Needs NeedsRuledOutBy(const v1::CrawlOptions& options);
absl::string_view WhyOptionsRuleOut(const Check& check, const v1::CrawlOptions& options);

// For a site rule, once the site is indexed.
absl::string_view WhySiteFallsShort(const Check& check, const SiteAuditContext& site,
                                    const SiteReporter& report);

// Whether a page or request rule is to be called. If it applies but cannot be, `report` is told
// why.
bool ShouldEvaluate(const Check& check, const AuditedPage& page, Reporter& report);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_NEEDS_H_
