#include "auditor/checks/sitemap/sitemap_dates.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "auditor/checks/sitemap/faulty_entries.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/page_traits.h"
#include "auditor/index/target_state.h"
#include "runtime/facts/text_sketch.h"

namespace parallax::auditor {
namespace {

IncrementalTask Invalid(SiteAuditContext& site, const SiteReporter& report) {
  FaultyEntries faulty(site, report);
  co_yield EachEntry(site, [&](const SitemapEntry& entry, uint32_t /*number*/) {
    if (entry.invalid_lastmod.empty()) return;
    faulty.Add(entry, absl::StrCat("\"", site.strings.texts[entry.invalid_lastmod], "\""));
  });
  co_yield faulty.Report("with a lastmod that is no W3C date");
}

IncrementalTask Future(SiteAuditContext& site, const SiteReporter& report) {
  if (site.now.page_count() == 0) co_return;
  const absl::Time limit = site.now.last_observed_at() + absl::Hours(report.Limit("max_hours"));
  FaultyEntries faulty(site, report);
  co_yield EachEntry(site, [&](const SitemapEntry& entry, uint32_t /*number*/) {
    if (entry.lastmod() <= limit) return;
    faulty.Add(entry, absl::FormatTime("%Y-%m-%d", *entry.lastmod(), absl::UTCTimeZone()));
  });
  co_yield faulty.Report("with a lastmod in the future");
}

// A listed page that has a lastmod in both crawls.
struct DatedPage {
  SitemapEntry entry;
  IndexedPage old;
  IndexedPage page;
};

bool HasKnownText(const IndexedPage& page) {
  constexpr uint32_t kShellWords = 50;
  return !page.has_failed() && !page.is_partial && !page.was_reused &&
         !(page.is_unrendered() && page.main_words < kShellWords);
}

// Visits those whose lastmod has moved, or those whose has not, if both crawls read their texts.
// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask EachDatedPage(const SiteAuditContext& site, const SiteReporter& report,
                              bool lastmod_moved, std::function<void(const DatedPage&)> visit) {
  co_yield EachEntry(site, [&](const SitemapEntry& entry, uint32_t /*number*/) {
    const std::optional<absl::Time> before = site.before.sitemaps.LatestLastmod(entry.url);
    // Where files disagree, only the latest date is judged.
    if (!before || !entry.has_lastmod ||
        entry.lastmod() != site.now.sitemaps.LatestLastmod(entry.url) ||
        (entry.lastmod() != before) != lastmod_moved) {
      return;
    }
    const DatedPage dated = {
        .entry = entry, .old = site.before.PageAt(entry.url), .page = site.now.PageAt(entry.url)};
    if (!dated.old.is_ok() || !dated.old.is_html || site.now.urls[entry.url].final_url != entry.url)
      return;
    if (dated.page.has_failed()) return report.NotEvaluated(entry.url, WhyFailed(dated.page));
    if (dated.page.is_ok() && dated.page.is_html && HasKnownText(dated.old) &&
        HasKnownText(dated.page)) {
      visit(dated);
    }
  });
}
// NOLINTEND(performance-unnecessary-value-param)

IncrementalTask False(SiteAuditContext& site, const SiteReporter& report) {
  FaultyEntries faulty(site, report);
  co_yield EachDatedPage(site, report, /*lastmod_moved=*/true, [&](const DatedPage& dated) {
    if (dated.old.text_hash == dated.page.text_hash &&
        site.strings.texts[dated.old.title] == site.strings.texts[dated.page.title]) {
      faulty.Add(dated.entry);
    }
  });
  co_yield faulty.Report("with a new lastmod, and the same title and text as in the earlier crawl",
                         [&](uint64_t count, const IndexedSitemap& file) {
                           const auto pages = static_cast<double>(count);
                           return pages >= report.Limit("min_pages") &&
                                  pages >= report.Limit("min_share") *
                                               static_cast<double>(file.entry_count);
                         });
}

// The share of the longer text that the other one lacks.
double ChangedShare(const DatedPage& dated, const SiteAuditContext& site) {
  const double similarity = runtime::SketchSimilarity(site.strings.texts[dated.old.sketch],
                                                      site.strings.texts[dated.page.sketch]);
  const double shared =
      similarity / (1 + similarity) * (dated.old.main_words + dated.page.main_words);
  return 1 - shared / std::max({dated.old.main_words, dated.page.main_words, 1U});
}

IncrementalTask Stale(SiteAuditContext& site, const SiteReporter& report) {
  // A page that changed on the day of the earlier crawl may rightly have the same date.
  const absl::Time recent =
      site.before.first_observed_at() - absl::Hours(report.Limit("min_hours"));
  FaultyEntries faulty(site, report);
  co_yield EachDatedPage(site, report, /*lastmod_moved=*/false, [&](const DatedPage& dated) {
    if (dated.old.text_hash == dated.page.text_hash || dated.entry.lastmod() >= recent ||
        dated.old.main_words < report.Limit("min_words") || !dated.old.indexable ||
        !dated.page.indexable || dated.page.is_paginated ||
        IsHomeUrl(site.strings.urls[dated.entry.url])) {
      return;
    }
    if (ChangedShare(dated, site) > report.Limit("max_changed_share")) faulty.Add(dated.entry);
  });
  co_yield faulty.Report("with much new text since the earlier crawl, and the same lastmod");
}

}  // namespace

std::vector<Check> SitemapDateChecks() {
  return {
      {.id = "sitemap-lastmod-invalid",
       .severity = kWarning,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .facts_version = runtime::kContentAndResources,
       .summary = "A sitemap has a lastmod that is no W3C date",
       .why = "Search engines ignore the date, and cannot tell which pages to fetch again first.",
       .fix = "Write 2025-03-31 or 2025-03-31T18:00:00+02:00.",
       .site = Invalid},

      {.id = "sitemap-lastmod-future",
       .severity = kWarning,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps,
       .facts_version = runtime::kContentAndResources,
       .summary = "A sitemap has a lastmod in the future",
       .why = "It cannot be true, and search engines stop using the dates of a site that gets them "
              "wrong.",
       .fix = "Give the time of the page's last real change, not that of an event or an expiry.",
       .thresholds = {{"max_hours", 24}},
       .site = Future},

      {.id = "sitemap-lastmod-false",
       .severity = kNotice,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps | kEarlierCrawl,
       .facts_version = runtime::kContentAndResources,
       .summary = "A sitemap's dates moved, and the pages did not change",
       .why = "When every build renews every date, search engines stop believing them, and real "
              "changes wait their turn.",
       .fix = "Take each date from the page's content, not from the build, or leave it out.",
       .thresholds = {{"min_pages", 5}, {"min_share", 0.5}},
       .site = False},

      {.id = "sitemap-lastmod-stale",
       .severity = kNotice,
       .scope = Scope::kSiteFile,
       .needs = kSitemaps | kEarlierCrawl,
       .facts_version = runtime::kContentAndResources,
       .summary = "A page's text changed, and its lastmod did not",
       .why = "Search engines that trust the date go on showing the old text.",
       .fix = "Renew the date whenever the content changes, and check that the sitemap is not "
              "served from a cache.",
       .thresholds = {{"max_changed_share", 0.3}, {"min_words", 50}, {"min_hours", 24}},
       .site = Stale},
  };
}

}  // namespace parallax::auditor
