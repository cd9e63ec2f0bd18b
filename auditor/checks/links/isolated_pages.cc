#include "auditor/checks/links/isolated_pages.h"

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "auditor/checks/links/link_cycles.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/link_graph.h"
#include "auditor/index/pagination.h"
#include "auditor/index/target_state.h"

namespace parallax::auditor {
namespace {

// Calls `visit` with the URL at the end of each internal link that leads to another page.
template <typename Visit>
void ForEachLinkedPage(const IndexedPage& page, const SiteAuditContext& site, Visit visit) {
  for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
    const IndexedLink link = site.now.links[i];
    const UrlId end = site.now.urls[link.target].final_url;
    if (!link.is_external && end != 0 && end != page.url) visit(end);
  }
}

bool HasLinkToAnotherUrl(const IndexedPage& page, const SiteAuditContext& site) {
  for (uint64_t i = page.links.begin; i < page.links.end(); ++i) {
    const IndexedLink link = site.now.links[i];
    if (!link.is_external && link.target != page.url) return true;
  }
  return false;
}

IncrementalTask DeadEnd(SiteAuditContext& site, const SiteReporter& report) {
  uint64_t html_pages = 0;
  co_yield site.EachPage(
      [&](const IndexedPage& page) { html_pages += page.is_ok() && page.is_html ? 1 : 0; });
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_content() || page.is_soft_404 || page.render_failed ||
        HasLinkToAnotherUrl(page, site))
      return;
    if (html_pages == 1) {
      if (!site.info.saw_all_urls || site.options().list())
        report.NotEvaluated(page.url, "the site may have no other page");
      return;
    }
    if (page.is_unrendered()) return report.NotEvaluated(page.url, kScriptsNotRun);
    if (page.tried_websocket) return report.NotEvaluated(page.url, kTriedWebSocket);
    if (page.is_partial || page.links_are_cut) return report.NotEvaluated(page.url, kListWasCut);
    report.Fail(page.url, {});
  });
}

// Later pages of a listing are often kept out of the index, and still the way to what they list.
bool IsWeakSource(const IndexedPage& page) {
  return page.is_ok() && (page.answer.noindex || page.is_canonicalised()) && !page.is_paginated;
}

IncrementalTask LinkedOnlyFromNonIndexable(SiteAuditContext& site, const SiteReporter& report) {
  bool has_weak_source = false;
  co_yield site.EachPage([&](const IndexedPage& page) { has_weak_source |= IsWeakSource(page); });
  if (!has_weak_source) co_return;

  ScratchArray<bool> is_well_linked(site.scratch);
  co_yield site.EachPage([&](const IndexedPage& page) {
    // A redirect passes on what leads to it, whatever its own page says.
    is_well_linked.Edit(site.now.urls[page.client_redirect].final_url) = true;
    if (IsWeakSource(page) || !page.is_ok()) return;
    ForEachLinkedPage(page, site, [&](UrlId end) { is_well_linked.Edit(end) = true; });
  });
  KeyGroups sources = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!IsWeakSource(page)) return;
    ForEachLinkedPage(page, site, [&](UrlId end) {
      if (!is_well_linked[end] && !site.link_status[end].is_start) sources.Add(end, page.url);
    });
  });
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    const IndexedPage page = site.now.PageAt(static_cast<UrlId>(key));
    if (!page.is_content() || page.render_failed) return;
    report.Fail(page.url,
                {.message = absl::StrCat("Only noindex or canonicalised pages link here: ",
                                         CountOfPages(sample.count())),
                 .evidence = {{"linkingPages", absl::StrCat(sample.count())}},
                 .related_urls = sample.Texts()});
  });
}

IncrementalTask Island(SiteAuditContext& site, const SiteReporter& report) {
  LinkWalk walk(site, LinkWalk::Graph::kRenderedAndHreflang);
  co_yield site.EachUrl([&](UrlId url) {
    if (site.link_status[url].is_start) walk.StartAt(url);
  });
  co_yield walk.Run();
  KeyGroups groups = site.NewGroups();
  co_yield FindLinkCycles(
      site, [&](UrlId url) { return !walk.Reached(url) && site.now.PageAt(url).is_ok(); }, groups);

  while (groups.NextGroup()) {
    co_yield kYield;
    if (groups.has_one_member()) continue;
    UrlSample island;
    std::string listing;
    bool is_one_listing = true;
    while (const UrlId url = groups.NextMember()) {
      co_yield kYield;
      if (!site.now.PageAt(url).is_content()) continue;
      island.Add(url, site.strings.urls);
      if (!is_one_listing) continue;
      const std::string previous =
          std::exchange(listing, ListingPageOf(site.strings.urls[url]).listing);
      is_one_listing = previous.empty() || previous == listing;
    }
    if (is_one_listing) continue;
    groups.Rewind();
    while (const UrlId url = groups.NextMember()) {
      co_yield kYield;
      if (!site.now.PageAt(url).is_content()) continue;
      if (site.unrendered_pages > 0 || !walk.has_start()) {
        report.NotEvaluated(url, walk.has_start() ? kScriptsNotRun : "no seed was fetched");
        continue;
      }
      report.Fail(url, {.message = absl::StrCat(
                            "This is one of ", CountOfPages(island.count()),
                            " that link to one another, and that no links lead to from the seeds"),
                        .evidence = {{"groupSize", absl::StrCat(island.count())}},
                        .related_urls = island.TextsWithout(url)});
    }
  }
}

}  // namespace

std::vector<Check> IsolatedPageChecks() {
  return {
      {.id = "page-dead-end",
       .severity = kNotice,
       .scope = Scope::kSite,
       .summary = "The page links to no other page of the site",
       .why = "Visitors who arrive here from a search have nowhere to go on to, and the weight "
              "that the page has gathered goes no further.",
       .fix = "Give it the site's navigation, or links to related pages.",
       .site = DeadEnd},

      {.id = "page-linked-only-from-non-indexable",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kAllLinks,
       .reads_noindex = true,
       .summary = "Only noindex or canonicalised pages link to this page",
       .why = "Search engines visit such pages ever more rarely, and in the end ignore their "
              "links. This page is then as good as unlinked.",
       .fix = "Link to it from an indexable page, such as its category.",
       .thresholds = {kMaxUnreadPages, kMaxUnreadShare},
       .site = LinkedOnlyFromNonIndexable},

      {.id = "page-island",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kAllLinks,
       .summary = "A group of pages link to one another, and the rest of the site to none of them",
       .why = "None of them looks like an orphan, yet no visitor can walk there, and they get "
              "no weight from the site. A section that was dropped from the menu ends up like "
              "this.",
       .fix = "Link to the group from the navigation or a related page, or retire it.",
       .thresholds = {kMaxUnreadPages, kMaxUnreadShare},
       .site = Island},
  };
}

}  // namespace parallax::auditor
