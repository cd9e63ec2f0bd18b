#include "coordinator/site/site_scheduler.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/metrics.h"
#include "coordinator/keys.h"

namespace parallax::coordinator {
namespace {

// Shared among a shard's running sites. It bounds every queue between coordinator and extractor.
constexpr int kLeasesPerShard = 1024;

v1::SiteStatus StatusOfWaiting(const runtime::Entry& entry, const ActiveCrawl& crawl) {
  v1::SiteStatus status;
  status.set_site_id(entry.key.substr(keys::Waiting(crawl.spec.crawl_id()).size()));
  status.set_name(entry.value);
  return status;
}

}  // namespace

SiteScheduler::SiteScheduler(runtime::ShardId shard, Retention& retention,
                             ParityTestMaker make_parity_test, runtime::Step& step)
    : shard_name_(std::to_string(shard.index)),
      max_running_(std::max(256 / shard.count, 64)),
      retention_(retention),
      make_parity_test_(std::move(make_parity_test)) {
  step.ForEach(keys::Spec(), [&](const runtime::Entry& entry) {
    internal::CrawlSpec message;
    if (!step.Parse(entry, message)) return false;
    auto crawl = std::make_shared<const ActiveCrawl>(std::move(message), make_parity_test_);
    crawls_[crawl->spec.crawl_id()] = crawl;
    return true;
  });
  step.ForEach(keys::Run(), [&](const runtime::Entry& entry) {
    internal::SiteRun run;
    if (!step.Parse(entry, run)) return false;
    const auto crawl = crawls_.find(run.crawl_id());
    if (crawl == crawls_.end()) {
      step.Fail(
          absl::DataLossError(absl::StrCat("the spec of crawl ", run.crawl_id(), " is lost")));
      return false;
    }
    std::unique_ptr<SiteCrawler>& site = active_[run.status().site_id()];
    site = std::make_unique<SiteCrawler>(crawl->second, std::move(run), recent_, step);
    return true;
  });
}

void SiteScheduler::PauseAll(runtime::Step& step) {
  for (const auto& [crawl_id, crawl] : crawls_) {
    if (crawl->spec.state() != v1::CRAWL_STATE_RUNNING) continue;
    internal::CrawlSpec paused = crawl->spec;
    paused.set_state(v1::CRAWL_STATE_PAUSED);
    Handle(std::move(paused), step);
  }
}

void SiteScheduler::Handle(internal::CrawlSpec spec, runtime::Step& step) {
  const std::string crawl_id = spec.crawl_id();
  may_start_more_ = true;
  if (spec.state() == v1::CRAWL_STATE_FINISHED) {
    crawls_.erase(crawl_id);
    step.Delete(keys::Spec(crawl_id));
    return;
  }
  step.Write(keys::Spec(crawl_id), spec);
  const auto& shared = crawls_[crawl_id] =
      std::make_shared<const ActiveCrawl>(std::move(spec), make_parity_test_);
  for (auto& [site_id, site] : active_) {
    if (site->crawl_id() == crawl_id) site->UpdateCrawl(shared, step);
  }
}

void SiteScheduler::Handle(const internal::SeedChunk& chunk, runtime::Step& step) {
  const keys::PerCrawl crawl_keys(chunk.site_id(), chunk.crawl_id());
  step.Write(crawl_keys.Seeds(absl::StrCat(absl::Dec(chunk.index(), absl::kZeroPad8))), chunk);
  if (!chunk.last()) return;
  step.Put(keys::Waiting(chunk.crawl_id(), chunk.site_id()), chunk.site_name());
  may_start_more_ = true;
}

void SiteScheduler::Handle(internal::Extracted& result, runtime::Step& step) {
  const auto site = active_.find(result.lease().site_id());
  if (site != active_.end()) site->second->Handle(result, step);
}

void SiteScheduler::Handle(const internal::AuditProgress& progress) {
  const auto site = active_.find(progress.site_id());
  if (site != active_.end() && site->second->crawl_id() == progress.crawl_id()) {
    site->second->Handle(progress);
  }
}

void SiteScheduler::Handle(const internal::RetentionDue& due, runtime::Step& step) {
  retention_.SetDue(due);
  if (!IsCrawling(due.site_id())) retention_.StartIfDue(due.site_id(), step);
}

absl::Time SiteScheduler::Advance(runtime::Step& step) {
  if (std::exchange(may_start_more_, false)) StartWaitingSites(step);
  may_start_more_ |= retention_.Advance(step);
  const int share = kLeasesPerShard / std::max(RunningCount(), 1);
  absl::Time wake = absl::InfiniteFuture();
  for (auto entry = active_.begin(); entry != active_.end();) {
    auto& [site_id, site] = *entry;
    wake = std::min(wake, site->Advance(share, step));
    if (!site->ended()) {
      ++entry;
      continue;
    }
    retention_.StartIfDue(site_id, step);
    entry = active_.erase(entry);
    may_start_more_ = true;
  }
  ReportDepth();
  return may_start_more_ ? step.now() : wake;
}

void SiteScheduler::ReportDepth() const {
  static const base::Gauge queued("frontier_urls", "Admitted URLs with no observation yet.",
                                  "shard");
  static const base::Gauge leased("frontier_leases", "Tasks out with fetchers and extractors.",
                                  "shard");
  // A time and not an age, since a shard whose sites are all stuck takes no step to update it.
  static const base::Gauge progressed(
      "site_progress_timestamp_seconds",
      "When the running site that has waited longest last got further; 0 if none runs.", "shard");
  absl::Time oldest = absl::InfiniteFuture();
  double urls = 0;
  double leases = 0;
  for (const auto& [site_id, site] : active_) {
    urls += static_cast<double>(site->queued());
    leases += site->leased();
    if (!site->paused()) oldest = std::min(oldest, site->progressed_at());
  }
  queued.Set(shard_name_, urls);
  leased.Set(shard_name_, leases);
  progressed.Set(shard_name_, oldest == absl::InfiniteFuture()
                                  ? 0
                                  : absl::ToDoubleSeconds(oldest - absl::UnixEpoch()));
}

// The shard may be moving to another process, which reports it from then on.
SiteScheduler::~SiteScheduler() {
  active_.clear();
  ReportDepth();
}

int SiteScheduler::RunningCount() const {
  return static_cast<int>(
      std::ranges::count_if(active_, [](const auto& site) { return !site.second->paused(); }));
}

void SiteScheduler::StartWaitingSites(runtime::Step& step) {
  int room = max_running_ - RunningCount();
  for (const auto& [crawl_id, crawl] : crawls_) {
    if (crawl->spec.state() == v1::CRAWL_STATE_CANCELLED) {
      may_start_more_ |= !DropWaitingSites(*crawl, step);
    }
    if (crawl->spec.state() != v1::CRAWL_STATE_RUNNING || room <= 0) continue;
    step.ForEach(keys::Waiting(crawl_id), [&](const runtime::Entry& entry) {
      v1::SiteStatus status = StatusOfWaiting(entry, *crawl);
      const std::string site_id = status.site_id();
      if (IsCrawling(site_id) || retention_.IsPruning(site_id)) return true;
      step.Delete(entry.key);
      active_[site_id] = SiteCrawler::Start(crawl, std::move(status), recent_, step);
      return --room > 0;
    });
  }
}

bool SiteScheduler::DropWaitingSites(const ActiveCrawl& crawl, runtime::Step& step) {
  const std::string& crawl_id = crawl.spec.crawl_id();
  const runtime::KeyRange range = {.prefix = keys::Waiting(crawl_id)};
  const std::vector<runtime::Entry> entries = step.Scan(range);
  for (const runtime::Entry& entry : entries) {
    v1::SiteStatus status = StatusOfWaiting(entry, crawl);
    if (!step.DeleteSome(keys::PerCrawl(status.site_id(), crawl_id).all())) return false;
    step.Delete(entry.key);
    RecordEndedCrawl(status.site_id(), crawl_id, step);
    status.set_state(v1::CRAWL_STATE_CANCELLED);
    SendReport(crawl.spec, std::move(status), step);
  }
  return entries.size() < range.limit;
}

}  // namespace parallax::coordinator
