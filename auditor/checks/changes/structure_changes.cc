#include "auditor/checks/changes/structure_changes.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/target_state.h"
#include "base/text/units.h"

namespace parallax::auditor {
namespace {

IncrementalTask RedirectLost(SiteAuditContext& site, const SiteReporter& report) {
  return site.EachUrl([&](UrlId url) {
    const IndexedUrl old = site.before.urls[url];
    if (!old.moved_permanently || old.final_url == url || old.answer.status != 200 ||
        old.answer.challenged)
      return;
    const IndexedUrl now = site.now.urls[url];
    if (now.final_url != url || now.loops) return;
    if (now.answer.is_inconclusive()) return report.NotEvaluated(url, WhyInconclusive(now));
    if (now.answer.status != 404 && now.answer.status != 410) return;
    const std::string target = site.strings.urls[old.final_url];
    report.Fail(url, {.message = absl::StrCat("This URL redirected to ", target,
                                              ", and now answers ", now.answer.status),
                      .evidence = {{"before", absl::StrCat("redirects to ", target)},
                                   {"now", absl::StrCat("answers ", now.answer.status)}},
                      .related_urls = {target}});
  });
}

// Whether this crawl knows all the links of what is now at a URL.
bool WasRead(UrlId url, const SiteAuditContext& site) {
  const IndexedUrl request = site.now.urls[url];
  const IndexedPage page = site.now.PageAt(request.final_url);
  return !request.answer.is_inconclusive() && !page.has_failed() && !page.is_partial &&
         !page.links_are_cut && !page.tried_websocket &&
         !(page.is_unrendered() && page.may_be_shell());
}

IncrementalTask BecameOrphan(SiteAuditContext& site, const SiteReporter& report) {
  ScratchArray<bool> is_orphan(site.scratch);
  bool has_orphan = false;
  co_yield site.EachPage([&](const IndexedPage& page) {
    const LinkStatus status = site.link_status[page.url];
    if (!page.is_content() || page.is_paginated || status.is_linked || status.is_start) return;
    is_orphan.Edit(page.url) = has_orphan = true;
  });
  if (!has_orphan) co_return;

  KeyGroups sources = site.NewGroups();
  ScratchArray<bool> has_unread_source(site.scratch);
  for (uint32_t number = 1; number <= site.before.page_count(); ++number) {
    const IndexedPage old = site.before.pages[number];
    for (uint64_t i = old.links.begin; i < old.links.end(); ++i) {
      const UrlId end = site.before.urls[site.before.links[i].target].final_url;
      if (end == old.url || !is_orphan[end]) continue;
      sources.Add(end, old.url);
      if (!WasRead(old.url, site)) has_unread_source.Edit(end) = true;
    }
    co_yield kYield;
  }
  co_yield EachSample(site, sources, [&](uint64_t key, const UrlSample& sample) {
    const auto url = static_cast<UrlId>(key);
    if (has_unread_source[url])
      return report.NotEvaluated(url, "a page that linked to it was not read");
    if (site.now.PageAt(url).render_failed) return report.NotEvaluated(url, kRenderFailedReason);
    const std::string before = CountOfPages(sample.count());
    report.Fail(
        url, {.message = absl::StrCat(before, " linked to this page, and now none does"),
              .evidence = {{"before", absl::StrCat("linked from ", before)}, {"now", "no links"}},
              .related_urls = sample.Texts()});
  });
}

void JudgeNoindexLifted(const IndexedPage& page, const SiteReporter& report,
                        const SiteAuditContext& site) {
  const IndexedPage old = site.before.PageAt(page.url);
  if (!old.is_ok() || !old.answer.noindex || old.is_soft_404) return;
  if (page.has_failed()) return report.NotEvaluated(page.url, WhyFailed(page));
  if (!page.indexable || page.client_redirect != 0) return;
  if (page.is_partial) return report.NotEvaluated(page.url, kListWasCut);
  report.Fail(page.url, {.evidence = {{"before", "noindex"}, {"now", "indexable"}}});
}

IncrementalTask BecameIndexable(SiteAuditContext& site, const SiteReporter& report) {
  if (site.info.checks.settings().ignore_noindex() || site.info.earlier_ignored_noindex) {
    report.NotEvaluated(/*url=*/0, "one of the crawls had --ignore-noindex");
    co_return;
  }
  co_yield OnEachPage<JudgeNoindexLifted>(site, report);
}

IncrementalTask SitemapShrank(SiteAuditContext& site, const SiteReporter& report) {
  if (!site.before.has_sitemap()) co_return;
  uint64_t before = 0;
  uint64_t now = 0;
  // By the URL of an earlier sitemap.
  ScratchArray<uint32_t> lost(site.scratch);
  co_yield site.EachUrl([&](UrlId url) {
    const UrlId old_file = site.before.listings[url].sitemap;
    const bool is_listed = site.now.listings[url].sitemap != 0;
    before += old_file != 0 ? 1 : 0;
    now += is_listed ? 1 : 0;
    if (old_file != 0 && !is_listed) ++lost.Edit(old_file);
  });
  if (now >= before || static_cast<double>(before) < report.Limit("min_urls") ||
      static_cast<double>(now) >= report.Limit("min_kept_share") * static_cast<double>(before)) {
    co_return;
  }
  UrlId worst = 0;
  co_yield site.EachUrl([&](UrlId file) {
    if (lost[file] == 0 || lost[file] < lost[worst]) return;
    if (lost[file] > lost[worst] || site.strings.urls[file] < site.strings.urls[worst])
      worst = file;
  });
  if (site.now.has_unreadable_sitemap()) {
    report.NotEvaluated(worst, "a sitemap could not be read in full");
    co_return;
  }
  report.Fail(
      worst,
      {.message = absl::StrCat("The site's sitemaps listed ", before, " URLs, and now list ", now,
                               "; this one lost the most"),
       .evidence = {{"before", base::Counted(before, "URL")}, {"now", base::Counted(now, "URL")}}});
}

}  // namespace

std::vector<Check> StructureChangeChecks() {
  return {
      {.id = "change-redirect-lost",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl,
       .follows = Cause::kUnusableUrl,
       .summary = "A URL that redirected for good is now not found",
       .why = "Old links and bookmarks end at an error, and the weight that they passed to the "
              "new page is lost. Redirect rules are easily left behind in a move to another "
              "server.",
       .fix = "Put the redirect back, and keep it for as long as anything links to the old URL.",
       .site = RedirectLost},

      {.id = "change-became-orphan",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl | kAllLinks,
       .summary = "An indexable page has lost all of its internal links",
       .why = "It still answers, so nothing looks broken, but visitors cannot reach it and its "
              "ranking fades.",
       .fix = "Restore a link from one of the related pages, or redirect the page if it has had "
              "its day.",
       .thresholds = {kMaxUnreadPages, kMaxUnreadShare},
       .site = BecameOrphan},

      {.id = "change-became-indexable",
       .severity = kNotice,
       .scope = Scope::kSite,
       .needs = kEarlierCrawl,
       .reads_noindex = true,
       .summary = "A page that was noindex is now indexable",
       .why = "That is right for a launch. For a draft, a search page or an account page, it "
              "puts into results what was kept out on purpose.",
       .fix = "Check that the change was meant, and restore the noindex if not.",
       .site = BecameIndexable},

      {.id = "change-sitemap-shrank",
       .severity = kWarning,
       .scope = Scope::kOrigin,
       .needs = kEarlierCrawl | kSitemaps | kWholeCrawl,
       .summary = "The site's sitemaps list far fewer URLs than in the last crawl",
       .why = "A generator that fails half way still writes a valid file, and search engines "
              "then hear late of changes to the missing pages.",
       .fix = "Compare the sitemaps with their last version, and check the job that writes "
              "them.",
       .thresholds = {{"min_urls", 20}, {"min_kept_share", 0.5}},
       .site = SitemapShrank},
  };
}

}  // namespace parallax::auditor
