#include "auditor/checks/sitemap/sitemap_coverage.h"

#include <functional>
#include <string>
#include <utility>

#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

// A coroutine must own its arguments, as it outlives the call.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
IncrementalTask EachListedUrl(const SiteAuditContext& site,
                              std::function<void(UrlId, const TargetState&)> visit) {
  if (!site.now.has_sitemap()) co_return;
  co_yield site.EachUrl([&](UrlId url) {
    if (site.now.listings[url].sitemap != 0) visit(url, StateOf(url, site));
  });
}

Fault WithSitemapOf(UrlId url, Fault fault, const SiteAuditContext& site) {
  fault.related_urls = {site.strings.urls[site.now.listings[url].sitemap]};
  fault.evidence["sitemap"] = fault.related_urls.front();
  return fault;
}

IncrementalTask NotIndexable(SiteAuditContext& site, const SiteReporter& report) {
  return EachListedUrl(site, [&](UrlId url, const TargetState& state) {
    if (state.kind == TargetState::kUsable) return;
    if (state.kind == TargetState::kUnknown) return report.NotEvaluated(url, state.problem);
    report.Fail(url,
                WithSitemapOf(url, state.ToFault("A sitemap lists this URL, which", site), site));
  });
}

IncrementalTask Orphan(SiteAuditContext& site, const SiteReporter& report) {
  return EachListedUrl(site, [&](UrlId url, const TargetState& state) {
    const LinkStatus link_status = site.link_status[url];
    if (link_status.is_linked || link_status.is_start) return;
    if (state.kind == TargetState::kUnknown) return report.NotEvaluated(url, state.problem);
    if (state.kind != TargetState::kUsable || !site.now.PageAt(url).indexable) return;
    if (site.unrendered_pages > 0)
      return report.NotEvaluated(url, "some pages with scripts were not rendered");
    report.Fail(
        url,
        WithSitemapOf(url, {.message = "A sitemap lists this page, and no other page links to it"},
                      site));
  });
}

IncrementalTask PageAbsent(SiteAuditContext& site, const SiteReporter& report) {
  if (!site.now.has_sitemap()) co_return;
  // Where an entry redirects or is canonicalised, correcting the entry lists the URL that it leads
  // to.
  ScratchArray<bool> is_listed_indirectly(site.scratch);
  co_yield EachListedUrl(site, [&](UrlId /*url*/, const TargetState& state) {
    is_listed_indirectly.Edit(state.leads_to) = true;
  });
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_content() || page.is_paginated || page.is_soft_404) return;
    if (!site.link_status[page.url].is_linked) return;
    if (site.now.listings[page.url].sitemap != 0 || is_listed_indirectly[page.url]) return;
    if (site.now.has_unreadable_sitemap())
      return report.NotEvaluated(page.url, "a sitemap could not be read in full");
    if (page.render_failed) return report.NotEvaluated(page.url, kRenderFailedReason);
    report.Fail(page.url,
                {.message = "This page is indexable and linked, and no sitemap lists it"});
  });
}

}  // namespace

std::vector<Check> SitemapCoverageChecks() {
  return {
      {.id = "sitemap-url-not-indexable",
       .severity = kError,
       .scope = Scope::kSitemapEntry,
       .needs = kSitemaps,
       .reads_noindex = true,
       .follows = Cause::kUnusableUrl,
       .summary = "A sitemap lists a URL that cannot be indexed",
       .why = "The sitemap asks for what the page refuses. Such entries waste crawling, and teach "
              "search engines to trust the sitemap less. The finding is a warning if it only "
              "redirects or names another canonical.",
       .fix = "List only final, canonical URLs that answer 200, or make this one indexable.",
       .site = NotIndexable},

      {.id = "sitemap-orphan",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kSitemaps | kAllLinks,
       .summary = "A page is in a sitemap, but no page links to it",
       .why = "Visitors cannot find it, and without links it seldom ranks.",
       .fix = "Link to it from a related page, or retire it and take it out of the sitemap.",
       .thresholds = {kMaxUnreadPages, kMaxUnreadShare},
       .site = Orphan},

      {.id = "sitemap-page-absent",
       .severity = kNotice,
       .scope = Scope::kSite,
       .needs = kSitemaps | kWholeCrawl,
       .summary = "An indexable page is in no sitemap",
       .why = "Search engines learn of it, and of its changes, later than they could.",
       .fix = "Add it to a sitemap, or mark it noindex if it is not meant to be found.",
       .site = PageAbsent},
  };
}

}  // namespace parallax::auditor
