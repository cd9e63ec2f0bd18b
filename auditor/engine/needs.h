#ifndef PARALLAX_AUDITOR_ENGINE_NEEDS_H_
#define PARALLAX_AUDITOR_ENGINE_NEEDS_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "auditor/engine/check.h"
#include "parallax/v1/crawl.pb.h"

namespace parallax::auditor {

// The decisions on whether a check is evaluated, from what its entry says it needs. A reason is ""
// where nothing is lacking.

inline constexpr absl::string_view kNoEarlierCrawl = "there is no earlier crawl to compare with";

// For any rule, on every site of a crawl with these options.
absl::string_view WhyOptionsRuleOut(const Check& check, const v1::CrawlOptions& options);

// What a site's crawl turned out to cover.
struct SiteCoverage {
  bool saw_all_urls = false;
  bool has_earlier_crawl = false;
  uint64_t pages = 0;
  // Those that gave no answer, a 429, a 5xx or a bot challenge, or whose render failed.
  uint64_t failed_pages = 0;
  // The oldest facts version in this crawl, and in the earlier one.
  uint32_t facts_version = 0;
  uint32_t earlier_facts_version = 0;
};

// For a site rule. `report` gives the check's thresholds.
absl::string_view WhySiteFallsShort(const Check& check, const SiteCoverage& site,
                                    const Reporter& report);

// Whether a page or request rule is to be called. If it applies but cannot be, `report` is told
// why.
bool ShouldEvaluate(const Check& check, const AuditedPage& page, Reporter& report);

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_NEEDS_H_
