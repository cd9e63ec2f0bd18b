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

namespace parallax {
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
absl::string_view Objection(const Lead& lead, const Site& site) {
  const v1::CrawlOptions& options = site.options();
  if (lead.discovery == v1::DISCOVERY_SEED) {
    return options.list() && !site.plan->filter.Allows(lead.href) ? kExcluded : "";
  }
  if (!site.scope.Contains(lead.href)) return kOutOfScope;
  if (!site.plan->filter.Allows(lead.href)) return kExcluded;
  if (lead.nofollow) return kNofollow;
  if (IsTrap(lead.href)) return kTrap;
  if (options.has_max_depth() && lead.depth > options.max_depth()) return kMaxDepth;
  return "";
}

// Counts the URL against its path's allowance of queries. False if that is used up.
bool TakeQueryVariant(const Lead& lead, Site& site, Step& step) {
  const size_t query = lead.href.find('?');
  if (query == absl::string_view::npos || lead.discovery != v1::DISCOVERY_LINK) return true;
  const std::string key = site.keys.Variants(MakeId({lead.href.substr(0, query)}));
  uint32_t count = 0;
  if (!absl::SimpleAtoi(step.Get(key).value_or("0"), &count)) count = 0;
  if (count >= site.options().max_query_variants()) return false;
  step.Put(key, absl::StrCat(count + 1));
  return true;
}

void Unskip(const std::string& key, const internal::SkipRecord& record, Site& site, Step& step) {
  auto& skipped = *site.counts().mutable_skipped();
  if (--skipped[record.skipped().reason()] == 0) skipped.erase(record.skipped().reason());
  step.Delete(key);
}

void Skip(const Lead& lead, const std::string& page_id, absl::string_view reason, Site& site,
          Step& step) {
  const std::string key = keys::Skip(site.id(), site.crawl_id(), page_id);
  internal::SkipRecord record;
  if (step.Read(key, record)) {
    // "nofollow" is only one link's reason, so any other says more.
    if (reason == record.skipped().reason() || reason == kNofollow) return;
    Unskip(key, record, site, step);
    record.Clear();
  }
  v1::SkippedUrl& skipped = *record.mutable_skipped();
  skipped.set_url(std::string(lead.href.substr(0, kMaxUrlBytes + 1)));
  skipped.set_reason(std::string(reason));
  if (!lead.referrer.empty()) skipped.set_referrer_url(std::string(lead.referrer));
  if (lead.depth) record.set_depth(*lead.depth);
  record.set_discovery(lead.discovery);
  ++(*site.counts().mutable_skipped())[skipped.reason()];
  step.Write(key, record);
}

void NoteWayHere(const Lead& lead, v1::Page& page) {
  page.clear_depth();
  page.clear_referrer_url();
  if (lead.depth) page.set_depth(*lead.depth);
  if (!lead.referrer.empty()) page.set_referrer_url(std::string(lead.referrer));
}

void Admit(const Lead& lead, PageRecord& record, Site& site, Step& step) {
  v1::Page& page = *record.mutable_page();
  if (!site.counts().skipped().empty()) {
    const std::string key = keys::Skip(site.id(), site.crawl_id(), page.page_id());
    if (internal::SkipRecord skip; step.Read(key, skip)) Unskip(key, skip, site, step);
  }
  // A redirect may have led here from a link, which is a better account than a sitemap's.
  if (lead.depth || record.updated_in() != site.crawl_id()) NoteWayHere(lead, page);
  *page.mutable_last_seen() = ToProto(step.now());
  if (!page.has_first_seen()) *page.mutable_first_seen() = page.last_seen();
  record.set_admitted_in(site.crawl_id());
  record.set_discovery(lead.discovery);
  record.set_observed(false);
  step.Write(keys::Page(page.page_id()), record);

  internal::Task task;
  task.set_kind(internal::TASK_KIND_PAGE);
  task.set_url(page.url());
  task.set_rank(lead.depth ? rank::kLinks + *lead.depth : rank::kUnlinked);
  if (lead.discovery == v1::DISCOVERY_SEED) {
    // A seed that would be reused cannot change the scope, but a sitemap may yet say that it is
    // due.
    if (ReadsSitemaps(site.options()) &&
        ChooseRevisit(record, site.options(), std::nullopt, step.now()) == Revisit::kReuse) {
      WantOriginFiles(lead.href, site, step);
    } else {
      task.set_rank(rank::kSeeds);
    }
  }
  site.frontier.Add(task, step);
  site.counts().set_queued(site.counts().queued() + 1);
}

}  // namespace

PageRecord ReadPage(absl::string_view url, const Site& site, Step& step) {
  std::string page_id = PageId(site.id(), url);
  PageRecord record;
  if (!step.Read(keys::Page(page_id), record)) {
    record.mutable_page()->set_page_id(std::move(page_id));
    record.mutable_page()->set_site_id(site.id());
    record.mutable_page()->set_url(std::string(url));
  }
  return record;
}

void Meet(const Lead& lead, Site& site, Step& step) {
  if (lead.discovery == v1::DISCOVERY_LINK &&
      site.recent.Repeats(site.epoch, lead.href, lead.nofollow, lead.depth.value_or(UINT32_MAX))) {
    return;
  }
  if (!site.scope.HasHost(lead.href)) return;
  PageRecord record = ReadPage(lead.href, site, step);
  v1::Page& page = *record.mutable_page();

  if (record.admitted_in() == site.crawl_id()) {
    // Pages finish out of order, so a shorter way can turn up while this one still waits.
    if (!record.observed() && !lead.nofollow && lead.depth && lead.depth < DepthOf(page)) {
      NoteWayHere(lead, page);
      step.Write(keys::Page(page.page_id()), record);
    }
    return;
  }

  absl::string_view reason = Objection(lead, site);
  if (reason.empty()) {
    if (IsBudgetSpent(site.counts().done() + site.counts().queued(), site.options())) {
      reason = kMaxPages;
    } else if (!TakeQueryVariant(lead, site, step)) {
      reason = kQueryVariants;
    } else {
      return Admit(lead, record, site, step);
    }
  }
  Skip(lead, page.page_id(), reason, site, step);
  if (page.has_first_seen() && lead.discovery != v1::DISCOVERY_KNOWN_PAGE) {
    *page.mutable_last_seen() = ToProto(step.now());
    step.Write(keys::Page(page.page_id()), record);
  }
}

bool WithdrawIfUnwanted(const std::string& url, int under_way, Site& site, Step& step) {
  PageRecord record = ReadPage(url, site, step);
  const v1::Page& page = record.page();
  const Lead lead = {.href = url,
                     .discovery = record.discovery(),
                     .depth = DepthOf(page),
                     .referrer = page.referrer_url()};
  v1::CrawlCounts& counts = site.counts();
  absl::string_view reason = Objection(lead, site);
  if (reason.empty() &&
      IsBudgetSpent(counts.done() + std::min<uint64_t>(under_way, counts.queued() - 1),
                    site.options())) {
    reason = kMaxPages;
  }
  if (reason.empty()) return false;
  Skip(lead, page.page_id(), reason, site, step);
  counts.set_queued(counts.queued() - 1);
  record.clear_admitted_in();
  step.Write(keys::Page(page.page_id()), record);
  return true;
}

bool AdmitSeeds(Site& site, Step& step) {
  const std::vector<Entry> entries =
      step.Scan({.prefix = site.keys.Seeds(), .after = site.run.cursor(), .limit = 1});
  internal::SeedChunk chunk;
  if (entries.empty() || !step.Parse(entries[0], chunk)) return true;
  for (const std::string& url : chunk.urls()) {
    site.scope.AddSeed(url);
    Meet({.href = url, .discovery = v1::DISCOVERY_SEED, .depth = 0}, site, step);
  }
  site.scope_changed = true;
  step.Delete(entries[0].key);
  site.run.set_cursor(chunk.last() ? "" : entries[0].key);
  return chunk.last();
}

bool AdmitSitemapUrls(Site& site, Step& step) {
  return VisitBatch<internal::ListedUrl>(site.keys.Listed(), *site.run.mutable_cursor(), step,
                                         [&](const internal::ListedUrl& listed) {
                                           Meet({.href = listed.url(),
                                                 .discovery = v1::DISCOVERY_SITEMAP,
                                                 .referrer = listed.sitemap_url()},
                                                site, step);
                                         });
}

bool AdmitKnownPages(Site& site, Step& step) {
  return VisitBatch<PageRecord>(
      keys::Page(site.id()), *site.run.mutable_cursor(), step, [&](const PageRecord& record) {
        const bool live = record.standing() == PageRecord::STANDING_LIVE ||
                          record.standing() == PageRecord::STANDING_UNAVAILABLE;
        const Lead lead = {.href = record.page().url(), .discovery = v1::DISCOVERY_KNOWN_PAGE};
        if (live && record.updated_in() != site.crawl_id() && Objection(lead, site).empty()) {
          Meet(lead, site, step);
        }
      });
}

bool AdmitSkippedUrls(Site& site, Step& step) {
  return VisitBatch<internal::SkipRecord>(
      keys::Skip(site.id(), site.crawl_id()), *site.run.mutable_skipped_cursor(), step,
      [&](const internal::SkipRecord& record) {
        const v1::SkippedUrl& skipped = record.skipped();
        if (skipped.reason() == kNofollow || skipped.reason() == kTrap) return;
        Meet({.href = skipped.url(),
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

}  // namespace parallax
