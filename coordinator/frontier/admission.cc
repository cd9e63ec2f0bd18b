#include "coordinator/frontier/admission.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/ids.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/site/site_files.h"

namespace parallax::coordinator {
namespace {

using internal::PageRecord;

constexpr absl::string_view kOutOfScope = "out-of-scope";
constexpr absl::string_view kExcluded = "excluded";
constexpr absl::string_view kNofollow = "nofollow";
constexpr absl::string_view kMaxDepth = "max-depth";
constexpr absl::string_view kMaxPages = "max-pages";
constexpr absl::string_view kQueryVariants = "query-variants";
constexpr absl::string_view kTrap = "trap";

std::optional<uint32_t> DepthOf(const v1::Page& page) {
  return page.has_depth() ? std::optional(page.depth()) : std::nullopt;
}

bool IsBudgetSpent(uint64_t pages, const v1::CrawlOptions& options) {
  return options.has_max_pages() && pages >= options.max_pages();
}

// Why the URL is not for this crawl, whatever else has been admitted; "" if it is.
absl::string_view SkipReason(const DiscoveredUrl& found, const Site& site) {
  const v1::CrawlOptions& options = site.options();
  if (found.discovery == v1::DISCOVERY_SEED) {
    return options.list() && !site.crawl->filter.Allows(found.href) ? kExcluded : "";
  }
  if (!site.scope.Contains(found.href)) return kOutOfScope;
  if (!site.crawl->filter.Allows(found.href)) return kExcluded;
  if (found.nofollow) return kNofollow;
  if (IsTrap(found.href)) return kTrap;
  if (options.has_max_depth() && found.depth > options.max_depth()) return kMaxDepth;
  return "";
}

// Counts the URL against its path's allowance of queries. False if that is used up.
bool TakeQueryVariant(const DiscoveredUrl& found, Site& site, runtime::Step& step) {
  const size_t query = found.href.find('?');
  if (query == absl::string_view::npos || found.discovery != v1::DISCOVERY_LINK) return true;
  const std::string key = site.keys.Variants(base::MakeId({found.href.substr(0, query)}));
  uint32_t count = 0;
  if (!absl::SimpleAtoi(step.Get(key).value_or("0"), &count)) count = 0;
  if (count >= site.options().max_query_variants()) return false;
  step.Put(key, absl::StrCat(count + 1));
  return true;
}

void Unskip(const std::string& key, const internal::SkipRecord& record, Site& site,
            runtime::Step& step) {
  auto& skipped = *site.counts().mutable_skipped();
  if (--skipped[record.skipped().reason()] == 0) skipped.erase(record.skipped().reason());
  step.Delete(key);
}

void Skip(const DiscoveredUrl& found, const std::string& page_id, absl::string_view reason,
          Site& site, runtime::Step& step) {
  const std::string key = keys::Skip(site.id(), site.crawl_id(), page_id);
  internal::SkipRecord record;
  if (step.Read(key, record)) {
    // "nofollow" is only one link's reason, so any other says more.
    if (reason == record.skipped().reason() || reason == kNofollow) return;
    Unskip(key, record, site, step);
    record.Clear();
  }
  v1::SkippedUrl& skipped = *record.mutable_skipped();
  skipped.set_url(std::string(found.href.substr(0, kMaxUrlBytes + 1)));
  skipped.set_reason(std::string(reason));
  if (!found.referrer.empty()) skipped.set_referrer_url(std::string(found.referrer));
  if (found.depth) record.set_depth(*found.depth);
  record.set_discovery(found.discovery);
  ++(*site.counts().mutable_skipped())[skipped.reason()];
  step.Write(key, record);
}

void SetDepthAndReferrer(const DiscoveredUrl& found, v1::Page& page) {
  page.clear_depth();
  page.clear_referrer_url();
  if (found.depth) page.set_depth(*found.depth);
  if (!found.referrer.empty()) page.set_referrer_url(std::string(found.referrer));
}

void Admit(const DiscoveredUrl& found, PageRecord& record, Site& site, runtime::Step& step) {
  v1::Page& page = *record.mutable_page();
  if (!site.counts().skipped().empty()) {
    const std::string key = keys::Skip(site.id(), site.crawl_id(), page.page_id());
    if (internal::SkipRecord skip; step.Read(key, skip)) Unskip(key, skip, site, step);
  }
  // A redirect may have led here from a link, whose depth and referrer say more than a sitemap's.
  if (found.depth || record.updated_in() != site.crawl_id()) SetDepthAndReferrer(found, page);
  *page.mutable_last_seen() = base::ToProto(step.now());
  if (!page.has_first_seen()) *page.mutable_first_seen() = page.last_seen();
  record.set_admitted_in(site.crawl_id());
  record.set_discovery(found.discovery);
  record.set_observed(false);
  record.set_unlinked_crawls(
      found.discovery == v1::DISCOVERY_KNOWN_PAGE ? UnlinkedCrawlsWithThisOne(record) : 0);
  step.Write(keys::Page(page.page_id()), record);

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
  site.counts().set_queued(site.counts().queued() + 1);
}

}  // namespace

void AdmitOrSkip(const DiscoveredUrl& found, Site& site, runtime::Step& step) {
  if (found.discovery == v1::DISCOVERY_LINK &&
      site.recent.SeenBefore(site.epoch, found.href, found.nofollow,
                             found.depth.value_or(UINT32_MAX))) {
    return;
  }
  if (!site.scope.HasHost(found.href)) return;
  PageRecord record = ReadPage(found.href, site, step);
  v1::Page& page = *record.mutable_page();

  if (record.admitted_in() == site.crawl_id()) {
    // Pages finish out of order, so a shorter path can turn up while this one still waits.
    if (!record.observed() && !found.nofollow && found.depth && found.depth < DepthOf(page)) {
      SetDepthAndReferrer(found, page);
      step.Write(keys::Page(page.page_id()), record);
    }
    return;
  }

  absl::string_view reason = SkipReason(found, site);
  if (reason.empty()) {
    if (IsBudgetSpent(site.counts().done() + site.counts().queued(), site.options())) {
      reason = kMaxPages;
    } else if (!TakeQueryVariant(found, site, step)) {
      reason = kQueryVariants;
    } else {
      return Admit(found, record, site, step);
    }
  }
  Skip(found, page.page_id(), reason, site, step);
  if (page.has_first_seen() && found.discovery != v1::DISCOVERY_KNOWN_PAGE) {
    *page.mutable_last_seen() = base::ToProto(step.now());
    step.Write(keys::Page(page.page_id()), record);
  }
}

bool WithdrawIfExcluded(const std::string& url, int in_flight, Site& site, runtime::Step& step) {
  PageRecord record = ReadPage(url, site, step);
  const v1::Page& page = record.page();
  const DiscoveredUrl found = {.href = url,
                               .discovery = record.discovery(),
                               .depth = DepthOf(page),
                               .referrer = page.referrer_url()};
  v1::CrawlCounts& counts = site.counts();
  absl::string_view reason = SkipReason(found, site);
  if (reason.empty() &&
      IsBudgetSpent(counts.done() + std::min<uint64_t>(in_flight, counts.queued() - 1),
                    site.options())) {
    reason = kMaxPages;
  }
  if (reason.empty()) return false;
  Skip(found, page.page_id(), reason, site, step);
  counts.set_queued(counts.queued() - 1);
  record.clear_admitted_in();
  step.Write(keys::Page(page.page_id()), record);
  return true;
}

bool AdmitSeeds(Site& site, runtime::Step& step) {
  const std::vector<runtime::Entry> entries =
      step.Scan({.prefix = site.keys.Seeds(), .after = site.run.cursor(), .limit = 1});
  internal::SeedChunk chunk;
  if (entries.empty() || !step.Parse(entries[0], chunk)) return true;
  for (const std::string& url : chunk.urls()) {
    site.scope.AddSeed(url);
    AdmitOrSkip({.href = url, .discovery = v1::DISCOVERY_SEED, .depth = 0}, site, step);
  }
  site.scope_changed = true;
  step.Delete(entries[0].key);
  site.run.set_cursor(chunk.last() ? "" : entries[0].key);
  return chunk.last();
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
        if (met || !SkipReason(found, site).empty()) return;
        if (IsDueWithoutLink(record)) return AdmitOrSkip(found, site, step);
        if (const uint32_t crawls = UnlinkedCrawlsWithThisOne(record); crawls > 0) {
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
