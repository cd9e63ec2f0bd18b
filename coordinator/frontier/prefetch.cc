#include "coordinator/frontier/prefetch.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/strings/numbers.h"
#include "coordinator/frontier/skipping.h"
#include "coordinator/pages/page_ids.h"
#include "web/url/comparison_key.h"
#include "web/url/meaning/date_pattern.h"

namespace parallax::coordinator {
namespace {

// Long enough that a site whose pages merely finish out of order stores nothing twice.
constexpr absl::Duration kStallTime = absl::Milliseconds(500);
constexpr uint32_t kMaxPrefetched = 10'000;
constexpr size_t kBatchPages = 32;

absl::Time StallsAt(const Site& site) {
  const bool may_stall = MayPrefetch(site.options()) &&
                         site.run.phase() >= internal::SiteRun::PHASE_LINKS &&
                         site.run.turns_taken() < site.run.turns_given() &&
                         site.run.prefetched_count() < kMaxPrefetched;
  return may_stall ? site.turn_began_at + kStallTime : absl::InfiniteFuture();
}

std::string KeyOf(absl::string_view url, const Site& site) {
  return site.keys.Prefetched(PageIdOf(site.id(), url));
}

void Remove(const std::string& key, Site& site, runtime::Step& step) {
  step.Delete(key);
  site.run.set_prefetched_count(site.run.prefetched_count() - 1);
}

void Prefetch(const std::string& href, Site& site, runtime::Step& step) {
  if (site.run.prefetched_count() >= kMaxPrefetched || !SkipReason({.href = href}, site).empty()) {
    return;
  }
  const std::string key = KeyOf(href, site);
  if (ReadPage(href, site, step).admitted_in() == site.crawl_id() || step.Get(key) ||
      !TakeQueryVariant(href, /*is_prefetch=*/true, site, step)) {
    return;
  }
  internal::Extracted unanswered;
  unanswered.mutable_lease()->set_url(href);
  step.Write(key, unanswered);
  site.run.set_prefetched_count(site.run.prefetched_count() + 1);
  internal::Task task;
  task.set_kind(internal::TASK_KIND_PAGE);
  task.set_url(href);
  task.set_rank(rank::kUnlinked);
  task.set_is_prefetch(true);
  site.frontier.Add(task, step);
}

}  // namespace

bool MayPrefetch(const v1::CrawlOptions& options) {
  return !options.has_max_pages() && !options.has_max_depth();
}

absl::Time PrefetchIfStalled(Site& site, runtime::Step& step) {
  if (step.now() < StallsAt(site)) return StallsAt(site);
  if (site.frontier.HasUnleased(rank::kUnlinked, step.now())) return absl::InfiniteFuture();
  const uint64_t after = std::max(site.run.prefetched_turn(), site.run.turns_taken());
  const std::vector<runtime::Entry> entries = step.Scan(
      {.prefix = site.keys.Outlinks(), .after = site.keys.Outlinks(after), .limit = kBatchPages});
  for (const runtime::Entry& entry : entries) {
    internal::Outlinks links;
    uint64_t turn = 0;
    if (!step.Parse(entry, links) ||
        !absl::SimpleHexAtoi(entry.key.substr(site.keys.Outlinks().size()), &turn)) {
      return absl::InfiniteFuture();
    }
    PrefetchLinks(links, site, step);
    site.run.set_prefetched_turn(turn);
  }
  return entries.empty() ? absl::InfiniteFuture() : step.now();
}

void PrefetchLinks(const internal::Outlinks& links, Site& site, runtime::Step& step) {
  if (step.now() < StallsAt(site)) return;
  // Only admission can tell where a calendar ends.
  const std::optional<std::string> calendar = web::DatePattern(links.url());
  for (const internal::Outlinks::Target& target : links.targets()) {
    if (target.nofollow() || (calendar && web::DatePattern(target.href()) == calendar)) continue;
    Prefetch(web::WithoutSessionId(target.href()), site, step);
  }
}

bool ClaimPrefetch(internal::PageRecord& record, Site& site, runtime::Step& step) {
  if (site.run.prefetched_count() == 0) return false;
  const std::string key = KeyOf(record.page().url(), site);
  internal::Extracted result;
  if (!step.Read(key, result)) return false;
  record.mutable_page()->set_url(result.lease().url());
  if (result.result_case() == internal::Extracted::RESULT_NOT_SET) {
    Remove(key, site, step);
  } else {
    step.Delete(key);
    step.Write(site.keys.Claimed(record.turn()), result);
  }
  return true;
}

bool KeepIfPrefetched(const internal::Extracted& result, Site& site, runtime::Step& step) {
  if (site.run.prefetched_count() == 0 || !(result.has_page() || result.has_sign_out_url())) {
    return false;
  }
  const std::string key = KeyOf(result.lease().url(), site);
  if (!step.Get(key)) return false;
  step.Write(key, result);
  return true;
}

void ForgetPrefetch(const std::string& url, Site& site, runtime::Step& step) {
  if (const std::string key = KeyOf(url, site); step.Get(key)) Remove(key, site, step);
}

std::vector<internal::Extracted> TakeClaimedResults(Site& site, runtime::Step& step) {
  std::vector<internal::Extracted> results;
  if (site.run.prefetched_count() == 0) return results;
  for (const runtime::Entry& entry : step.Scan({.prefix = site.keys.Claimed(),
                                                .after = site.keys.Claimed(site.run.turns_taken()),
                                                .limit = kBatchPages})) {
    if (!step.Parse(entry, results.emplace_back())) return {};
    Remove(entry.key, site, step);
  }
  return results;
}

}  // namespace parallax::coordinator
