#include "auditor/engine/site_analysis.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "auditor/engine/needs.h"
#include "auditor/index/hreflang_clusters.h"
#include "auditor/index/link_graph.h"
#include "auditor/index/target_state.h"
#include "auditor/index/twins.h"

namespace parallax::auditor {
namespace {

// `JudgeSome` also returns after this many yields and accesses to the scratch storage.
constexpr uint64_t kEffortPerCall = 1'000'000;

// A rule finds no fault on a page that failed, which is not a pass.
IncrementalTask ReportFailedPages(const SiteAuditContext& site, const SiteReporter& report) {
  if (site.failed_pages == 0) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (page.has_failed()) report.NotEvaluated(page.url, WhyFailed(page));
  });
}

IncrementalTask RunSiteRules(SiteAuditContext& site) {
  co_yield MarkLinkedUrls(site);
  co_yield FindClusters(site);
  co_yield FindTwins(site);
  const SiteCoverage coverage = {.saw_all_urls = site.info.saw_all_urls,
                                 .has_earlier_crawl = site.info.has_earlier_crawl,
                                 .pages = site.pages,
                                 .failed_pages = site.failed_pages,
                                 .facts_version = site.now.oldest_facts_version(),
                                 .earlier_facts_version = site.before.oldest_facts_version()};
  for (const ActiveCheck& active : site.info.checks.active()) {
    const Check& check = *active.check;
    if (check.site == nullptr || !active.ruled_out.empty()) continue;
    Reporter whole_site(active, site.info.checks.settings(), /*url=*/"", site.verdicts);
    if (const absl::string_view reason = WhySiteFallsShort(check, coverage, whole_site);
        !reason.empty()) {
      whole_site.NotEvaluated(reason);
      continue;
    }
    const SiteReporter report(site, active);
    co_yield check.site(site, report);
    // A check for changes judges a failure too, as do those on Search Console's URLs.
    if (check.scope == Scope::kSite && (check.needs & (kEarlierCrawl | kSearchConsole)) == 0) {
      co_yield ReportFailedPages(site, report);
    }
  }
}

}  // namespace

SiteAnalysis::SiteAnalysis(const SiteCrawlInfo& info, SiteMemory memory)
    : site_(info, memory), rules_(RunSiteRules(site_)) {}

absl::Status SiteAnalysis::Read(const internal::Segment& segment) {
  site_.now.Read(segment);
  return site_.scratch.status();
}

absl::Status SiteAnalysis::ReadEarlier(const internal::Segment& segment) {
  site_.before.Read(segment);
  return site_.scratch.status();
}

absl::StatusOr<Verdicts> SiteAnalysis::JudgeSome() {
  const Scratch& scratch = site_.scratch;
  const uint64_t start = scratch.effort();
  Verdicts& verdicts = site_.verdicts;
  for (uint64_t yields = 0; !done() && scratch.status().ok(); ++yields) {
    if (scratch.effort() - start + yields > kEffortPerCall) break;
    rules_.Advance();
    if (verdicts.size() >= kVerdictsPerCall) break;
  }
  if (!scratch.status().ok()) return scratch.status();
  return std::exchange(verdicts, {});
}

}  // namespace parallax::auditor
