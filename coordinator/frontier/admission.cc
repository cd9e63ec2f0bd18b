#include "coordinator/frontier/admission.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "base/clock.h"
#include "coordinator/frontier/prefetch.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/site/site_files.h"
#include "web/url/comparison_key.h"

namespace parallax::coordinator {
namespace {

using internal::PageRecord;

std::optional<uint32_t> DepthOf(const v1::Page& page) {
  return page.has_depth() ? std::optional(page.depth()) : std::nullopt;
}

bool IsBudgetSpent(uint64_t pages, const v1::CrawlOptions& options) {
  return options.has_max_pages() && pages >= options.max_pages();
}

DiscoveredUrl AsAdmitted(const PageRecord& record) {
  return {.href = record.page().url(),
          .discovery = record.discovery(),
          .depth = DepthOf(record.page()),
          .referrer = record.page().referrer_url()};
}

void SetDepthAndReferrer(const DiscoveredUrl& found, v1::Page& page) {
  page.clear_depth();
  page.clear_referrer_url();
  if (found.depth) page.set_depth(*found.depth);
  if (!found.referrer.empty()) page.set_referrer_url(std::string(found.referrer));
}

uint64_t GiveTurn(Site& site) {
  site.run.set_turns_given(site.run.turns_given() + 1);
  return site.run.turns_given();
}

void Admit(const DiscoveredUrl& found, PageRecord& record, Site& site, runtime::Step& step) {
  v1::Page& page = *record.mutable_page();
  Unskip(page.page_id(), site, step);
  // A redirect may have led here from a link, whose depth and referrer say more than a sitemap's.
  const bool keeps_referrer = record.updated_in() == site.crawl_id() && !found.depth &&
                              (page.has_depth() || found.discovery != v1::DISCOVERY_LINK);
  if (!keeps_referrer) SetDepthAndReferrer(found, page);
  page.set_url(std::string(found.href));
  record.set_turn(site.options().list() ? 0 : GiveTurn(site));
  const bool was_prefetched = ClaimPrefetch(record, site, step);
  *page.mutable_last_seen() = base::ToProto(step.now());
  if (!page.has_first_seen()) *page.mutable_first_seen() = page.last_seen();
  record.set_admitted_in(site.crawl_id());
  record.set_discovery(found.discovery);
  record.set_observed(false);
  record.set_unlinked_crawls(
      found.discovery == v1::DISCOVERY_KNOWN_PAGE ? UnlinkedCrawlsWithThisOne(record) : 0);
  step.Write(keys::Page(page.page_id()), record);
  site.counts().set_queued(site.counts().queued() + 1);
  if (was_prefetched) return;

  internal::Task task;
  task.set_kind(internal::TASK_KIND_PAGE);
  task.set_url(page.url());
  task.set_rank(found.depth ? rank::kLinks + *found.depth : rank::kUnlinked);
  if (found.discovery == v1::DISCOVERY_SEED) {
    // A seed that would be reused cannot change the scope, but a sitemap may yet say that it is
    // due.
    if (ReadsSitemaps(site.options()) &&
        ChooseFetchMode(record, site.options(), std::nullopt, step.now()) == FetchMode::kReuse) {
      QueueOriginFiles(found.href, site, step);
    } else {
      task.set_rank(rank::kSeeds);
    }
  }
  site.frontier.Add(task, step);
}

}  // namespace

bool AdmitOrSkip(DiscoveredUrl found, Site& site, runtime::Step& step,
                 const internal::CalendarChain* calendar) {
  if (found.discovery == v1::DISCOVERY_LINK && !found.is_trap &&
      site.recent.SeenBefore(site.epoch, found.href, found.nofollow,
                             found.depth.value_or(UINT32_MAX))) {
    return false;
  }
  // Each row of a redirect map is checked, whatever its host and the page budget.
  const bool is_mapped = found.discovery == v1::DISCOVERY_REDIRECT_MAP;
  if (!is_mapped && !site.scope.HasHost(found.href)) return false;
  const std::string href = web::WithoutSessionId(found.href);
  found.href = href;
  PageRecord record = ReadPage(found.href, site, step);
  v1::Page& page = *record.mutable_page();

  if (record.admitted_in() == site.crawl_id()) {
    // Options that came with a resume can open a shorter path to a page that still waits.
    if (!record.observed() && !found.nofollow && found.depth && found.depth < DepthOf(page)) {
      SetDepthAndReferrer(found, page);
      step.Write(keys::Page(page.page_id()), record);
    }
    return false;
  }
  if (IsKnownToSignOut(page.page_id(), site, step)) return false;

  absl::string_view reason = SkipReason(found, site);
  if (reason.empty()) {
    if (!is_mapped &&
        IsBudgetSpent(site.counts().done() + site.counts().queued(), site.options())) {
      reason = kMaxPages;
    } else if (found.discovery == v1::DISCOVERY_LINK &&
               !TakeQueryVariant(found.href, /*is_prefetch=*/false, site, step)) {
      reason = kQueryVariants;
    } else {
      // A known Page keeps its place in a calendar, which would otherwise grow with every crawl.
      if (found.discovery != v1::DISCOVERY_KNOWN_PAGE) record.clear_calendar();
      if (calendar != nullptr) *record.mutable_calendar() = *calendar;
      Admit(found, record, site, step);
      return true;
    }
  }
  Skip(found, page.page_id(), reason, site, step);
  if (page.has_first_seen() && found.discovery != v1::DISCOVERY_KNOWN_PAGE) {
    *page.mutable_last_seen() = base::ToProto(step.now());
    step.Write(keys::Page(page.page_id()), record);
  }
  return false;
}

void Withdraw(const std::string& url, absl::string_view reason, Site& site, runtime::Step& step) {
  PageRecord record = ReadPage(url, site, step);
  const std::string& page_id = record.page().page_id();
  if (!reason.empty()) Skip(AsAdmitted(record), page_id, reason, site, step);
  site.counts().set_queued(site.counts().queued() - 1);
  if (record.turn() != 0) step.Write(site.keys.Outlinks(record.turn()), internal::Outlinks());
  if (record.updated_in().empty()) return step.Delete(keys::Page(page_id));
  record.clear_admitted_in();
  step.Write(keys::Page(page_id), record);
}

bool WithdrawIfExcluded(const std::string& url, int in_flight, Site& site, runtime::Step& step) {
  const PageRecord record = ReadPage(url, site, step);
  // A prefetch.
  if (record.admitted_in() != site.crawl_id()) {
    return !MayPrefetch(site.options()) || !SkipReason({.href = url}, site).empty();
  }
  const v1::CrawlCounts& counts = site.counts();
  absl::string_view reason = SkipReason(AsAdmitted(record), site);
  if (reason.empty() && record.discovery() != v1::DISCOVERY_REDIRECT_MAP &&
      IsBudgetSpent(counts.done() + std::min<uint64_t>(in_flight, counts.queued() - 1),
                    site.options())) {
    reason = kMaxPages;
  }
  if (!reason.empty()) Withdraw(url, reason, site, step);
  return !reason.empty();
}

bool AdmitSitemapUrls(Site& site, runtime::Step& step) {
  return VisitBatch<internal::SitemapEntry>(site.keys.SitemapEntry(), *site.run.mutable_cursor(),
                                            step, [&](const internal::SitemapEntry& listed) {
                                              AdmitOrSkip({.href = listed.url(),
                                                           .discovery = v1::DISCOVERY_SITEMAP,
                                                           .referrer = listed.sitemap_url()},
                                                          site, step);
                                            });
}

bool AdmitKnownPages(Site& site, runtime::Step& step) {
  return VisitBatch<PageRecord>(
      keys::Page(site.id()), *site.run.mutable_cursor(), step, [&](PageRecord& record) {
        const DiscoveredUrl found = {.href = record.page().url(),
                                     .discovery = v1::DISCOVERY_KNOWN_PAGE};
        const bool met =
            record.admitted_in() == site.crawl_id() || record.updated_in() == site.crawl_id();
        if (met || (!SignsOut(found.href, site) && !SkipReason(found, site).empty())) return;
        if (IsDueWithoutLink(record)) {
          AdmitOrSkip(found, site, step);
        } else if (const uint32_t crawls = UnlinkedCrawlsWithThisOne(record); crawls > 0) {
          record.set_unlinked_crawls(crawls);
          step.Write(keys::Page(record.page().page_id()), record);
        }
      });
}

bool AdmitSkippedUrls(Site& site, runtime::Step& step) {
  return VisitBatch<internal::SkipRecord>(
      keys::Skip(site.id(), site.crawl_id()), *site.run.mutable_skipped_cursor(), step,
      [&](const internal::SkipRecord& record) {
        const v1::SkippedUrl& skipped = record.skipped();
        if (skipped.reason() == kNofollow || skipped.reason() == kTrap) return;
        AdmitOrSkip({.href = skipped.url(),
                     .discovery = record.discovery(),
                     .depth = record.has_depth() ? std::optional(record.depth()) : std::nullopt,
                     .referrer = skipped.referrer_url()},
                    site, step);
      });
}

bool HitLimit(const v1::CrawlCounts& counts) {
  return std::ranges::any_of(
      std::array{kMaxDepth, kMaxPages, kQueryVariants, kTrap},
      [&](absl::string_view reason) { return counts.skipped().contains(std::string(reason)); });
}

}  // namespace parallax::coordinator
