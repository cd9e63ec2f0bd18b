#include "auditor/checks/sitemap/sitemap_coverage.h"

#include <string>
#include <utility>

#include "auditor/index/link_graph.h"
#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

// Marks in `is_meant` the URLs that faulty entries lead to: mending the entry lists them too.
IncrementalTask JudgeEntries(SiteAuditContext& site, ScratchArray<bool>& is_meant) {
  const SiteRule unusable(site, "sitemap-url-not-indexable");
  const SiteRule orphan(site, "sitemap-orphan");
  absl::string_view doubt = WhyLinksMayBeMissing(site, orphan);
  if (doubt.empty() && site.unrendered_pages > 0) {
    doubt = "some pages with scripts were not rendered";
  }
  co_yield site.EachUrl([&](UrlId url) {
    const UrlId sitemap = site.now.listings[url].sitemap;
    if (sitemap == 0) return;
    const auto fail = [&](const SiteRule& rule, Fault fault) {
      fault.related_urls = {site.names.urls[sitemap]};
      fault.evidence["sitemap"] = fault.related_urls.front();
      rule.Fail(url, std::move(fault));
    };
    const TargetState state = StateOf(url, site);
    if (state.kind == TargetState::kUnknown) return unusable.NotEvaluated(url, state.problem);
    if (state.kind != TargetState::kUsable) {
      is_meant.Edit(state.leads_to) = true;
      return fail(unusable, state.ToFault("A sitemap lists this URL, which", site));
    }
    const Linkage linkage = site.linkage[url];
    if (linkage.is_linked || linkage.is_start || !site.now.PageAt(url).indexable) return;
    if (!doubt.empty()) return orphan.NotEvaluated(url, doubt);
    fail(orphan, {.message = "A sitemap lists this page, and no other page links to it"});
  });
}

IncrementalTask JudgeAbsences(SiteAuditContext& site, const ScratchArray<bool>& is_meant) {
  const SiteRule rule(site, "sitemap-page-absent");
  absl::string_view doubt;
  if (!site.facts.is_whole) doubt = kCrawlIncomplete;
  if (site.now.has_unreadable_sitemap()) doubt = "a sitemap could not be read in full";
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_content() || page.is_paginated || page.is_soft_404) return;
    if (!site.linkage[page.url].is_linked) return;
    if (site.now.listings[page.url].sitemap != 0 || is_meant[page.url]) return;
    if (!doubt.empty()) return rule.NotEvaluated(page.url, doubt);
    if (page.render_failed) return rule.NotEvaluated(page.url, kRenderFailedReason);
    rule.Fail(page.url, {.message = "This page is indexable and linked, and no sitemap lists it"});
  });
}

}  // namespace

std::vector<Check> SitemapCoverageChecks() {
  return {
      {.id = "sitemap-url-not-indexable",
       .severity = kError,
       .summary = "A sitemap lists a URL that cannot be indexed",
       .why = "The sitemap asks for what the page refuses. Such entries waste crawling, and teach "
              "search engines to trust the sitemap less. The finding is a warning if it only "
              "redirects or names another canonical.",
       .fix = "List only final, canonical URLs that answer 200, or make this one indexable."},

      {.id = "sitemap-orphan",
       .severity = kWarning,
       .summary = "A page is in a sitemap, but no page links to it",
       .why = "Visitors cannot find it, and without links it seldom ranks.",
       .fix = "Link to it from a related page, or retire it and take it out of the sitemap.",
       .thresholds = {kMaxUnreadPages}},

      {.id = "sitemap-page-absent",
       .severity = kNotice,
       .summary = "An indexable page is in no sitemap",
       .why = "Search engines learn of it, and of its changes, later than they could.",
       .fix = "Add it to a sitemap, or mark it noindex if it is not meant to be found."},
  };
}

IncrementalTask JudgeSitemaps(SiteAuditContext& site) {
  if (!site.now.has_sitemap()) co_return;
  ScratchArray<bool> is_meant(site.scratch);
  co_yield JudgeEntries(site, is_meant);
  co_yield JudgeAbsences(site, is_meant);
}

}  // namespace parallax::auditor
