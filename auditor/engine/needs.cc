#include "auditor/engine/needs.h"

#include "auditor/engine/audited_page.h"
#include "auditor/engine/reporter.h"
#include "runtime/facts/facts_version.h"

namespace parallax::auditor {
namespace {

constexpr absl::string_view kRenderingWasOff = "rendering was off";
constexpr absl::string_view kOlderFacts =
    "an older version of Parallax did not record what the check reads";

Needs NeedsRuledOutBy(const v1::CrawlOptions& options) {
  Needs needs = 0;
  if (options.render() == v1::RENDER_MODE_NEVER) needs |= kRendered | kRenderAttempt;
  if (options.list()) needs |= kAllLinks | kSitemaps;
  if (options.no_sitemaps()) needs |= kSitemaps;
  if (!options.check_external()) needs |= kExternalLinks;
  return needs;
}

bool LeavesOutUrls(const v1::CrawlOptions& options) {
  return !options.include().empty() || !options.exclude().empty() ||
         options.scope() == v1::SCOPE_PREFIX;
}

// A page that can run no script is the same in both passes, so it passes without a render.
bool WasChosenForRendering(const AuditedPage& page, Reporter& report) {
  if (!page.WhyInconclusive().empty()) {
    report.NotEvaluated(page.WhyInconclusive());
    return false;
  }
  if (page.seen.status_code() != 200 || !page.is_html()) return false;
  const v1::RenderStatus status = page.seen.render_status();
  if (status == v1::RENDER_STATUS_DISABLED && page.raw.facts.can_run_script()) {
    report.NotEvaluated(kRenderingWasOff);
  }
  return status == v1::RENDER_STATUS_RENDERED || status == v1::RENDER_STATUS_FAILED;
}

bool HasBothPasses(const AuditedPage& page, Reporter& report) {
  if (!WasChosenForRendering(page, report)) return false;
  if (page.is_rendered()) return true;
  report.NotEvaluated(page.seen.render_facts().navigated_away() ? "the page navigated away"
                                                                : "the render failed");
  return false;
}

}  // namespace

absl::string_view WhyOptionsRuleOut(const Check& check, const v1::CrawlOptions& options) {
  const Needs unmet = check.needs & NeedsRuledOutBy(options);
  if ((unmet & kAllLinks) != 0) return "a list crawl follows no links";
  if ((unmet & (kRendered | kRenderAttempt)) != 0) return kRenderingWasOff;
  if ((unmet & kSitemaps) != 0) return "sitemaps were not read";
  if ((unmet & kExternalLinks) != 0) return "external links need --check-external";
  return "";
}

absl::string_view WhySiteFallsShort(const Check& check, const SiteCoverage& site,
                                    const Reporter& report) {
  const auto needs = [&check](Needs any) { return (check.needs & any) != 0; };
  if (needs(kEarlierCrawl) && !site.has_earlier_crawl) return kNoEarlierCrawl;
  // A fact that one page lacks could make a finding on any other.
  if (site.facts_version < check.facts_version ||
      (needs(kEarlierCrawl) && site.earlier_facts_version < check.facts_version)) {
    return kOlderFacts;
  }
  if ((needs(kWholeCrawl | kAllLinks) && !site.is_whole) ||
      (needs(kAllLinks) && LeavesOutUrls(site.options))) {
    return "the crawl did not cover the whole site";
  }
  if (needs(kAllLinks) &&
      static_cast<double>(site.unread_pages) > report.Limit(kMaxUnreadPages.name)) {
    return "the links of some pages could not be read";
  }
  return "";
}

bool ShouldEvaluate(const Check& check, const AuditedPage& page, Reporter& report) {
  // This comes first, as `when` may read the newer facts too.
  if (runtime::FactsVersion(page.seen.facts_version()) < check.facts_version) {
    report.NotEvaluated(kOlderFacts);
    return false;
  }
  if (check.when != nullptr && !check.when(page, report)) return false;
  if ((check.needs & kRendered) != 0) return HasBothPasses(page, report);
  return (check.needs & kRenderAttempt) == 0 || WasChosenForRendering(page, report);
}

}  // namespace parallax::auditor
