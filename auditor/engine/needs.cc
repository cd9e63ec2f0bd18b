#include "auditor/engine/needs.h"

#include <algorithm>
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "runtime/facts/facts_version.h"
#include "runtime/facts/page_answer.h"

namespace parallax::auditor {
namespace {

constexpr absl::string_view kOlderFacts =
    "an older version of Parallax did not record what the check reads";

// Release 0.1.0 marked a folder's crawl only by turning these checks off.
bool IsOfFolder(const v1::CrawlOptions& options) {
  if (options.has_from_folder()) return options.from_folder();
  constexpr const char* kHeaderChecks[] = {"hsts-missing", "csp-missing", "nosniff-missing",
                                           "frame-protection-missing"};
  const auto& checks = options.audit().checks();
  return std::ranges::all_of(
      kHeaderChecks, [&](const char* id) { return checks.count(id) > 0 && checks.at(id).off(); });
}

Needs NeedsRuledOutBy(const v1::CrawlOptions& options) {
  Needs needs = 0;
  if (options.render() == v1::RENDER_MODE_NEVER) needs |= kRendered | kRenderAttempt;
  if (options.list()) needs |= kAllLinks | kSitemaps;
  if (options.no_sitemaps()) needs |= kSitemaps;
  if (!options.check_external()) needs |= kExternalLinks;
  if (options.list() || options.no_resources()) {
    needs |=
        options.render() == v1::RENDER_MODE_NEVER ? kResources | kScriptsAndStyles : kResources;
  }
  if (IsOfFolder(options)) needs |= kServerHeaders | kServer;
  if (options.list() || options.no_resources()) needs |= kSiteProbes;
  if (options.compare_agents().empty()) needs |= kComparedAgents;
  if (options.audit().searches().empty()) needs |= kSearches;
  if (options.redirect_map_id().empty()) needs |= kRedirectMap;
  if (options.search_console_id().empty()) needs |= kSearchConsole;
  return needs;
}

// A page that can run no script is the same in both passes, so it passes without a render.
bool WasChosenForRendering(const AuditedPage& page, Reporter& report) {
  if (!IsLiveHtml(page, report)) return false;
  const v1::RenderStatus status = page.seen.render_status();
  if (runtime::WasLeftUnrendered(page.seen)) report.NotEvaluated(WhyUnrendered(page));
  return status == v1::RENDER_STATUS_RENDERED || status == v1::RENDER_STATUS_FAILED;
}

bool HasBothPasses(const AuditedPage& page, Reporter& report) {
  if (!WasChosenForRendering(page, report)) return false;
  if (page.is_rendered()) return true;
  report.NotEvaluated(page.seen.render_facts().navigated_away() ? "the page navigated away"
                                                                : kRenderFailedReason);
  return false;
}

}  // namespace

absl::string_view WhyOptionsRuleOut(const Check& check, const v1::CrawlOptions& options) {
  const Needs unmet = check.needs & NeedsRuledOutBy(options);
  if ((unmet & kRedirectMap) != 0) return "it needs --redirect-map";
  if ((unmet & kSearchConsole) != 0) return "it needs --search-console";
  if ((unmet & kAllLinks) != 0) return "a list crawl follows no links";
  if ((unmet & (kRendered | kRenderAttempt)) != 0) return kRenderingWasOff;
  if ((unmet & kSitemaps) != 0) return "sitemaps were not read";
  if ((unmet & kExternalLinks) != 0) return "external links need --check-external";
  if ((unmet & (kResources | kScriptsAndStyles)) != 0) return "resources were not requested";
  if ((unmet & kServerHeaders) != 0) return "a folder has no server to send headers";
  if ((unmet & kServer) != 0) return "a folder has no server to test";
  if ((unmet & kSiteProbes) != 0) return "the site was not probed";
  if ((unmet & kComparedAgents) != 0) return "other crawlers need --compare-agent";
  if ((unmet & kSearches) != 0) return "the config file has no [[search]]";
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
  if (needs(kWholeCrawl | kAllLinks) && !site.saw_all_urls) {
    return "the crawl did not cover the whole site";
  }
  const auto failed = static_cast<double>(site.failed_pages);
  if (needs(kAllLinks) && failed > report.Limit(kMaxUnreadPages.name) &&
      failed > report.Limit(kMaxUnreadShare.name) * static_cast<double>(site.pages)) {
    return "too many pages failed for the links to be known";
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
  if ((check.needs & (kRendered | kRenderAttempt)) == 0) return true;
  if (page.raw.robots.noindex && page.shown().robots.noindex) return false;
  return (check.needs & kRendered) != 0 ? HasBothPasses(page, report)
                                        : WasChosenForRendering(page, report);
}

}  // namespace parallax::auditor
