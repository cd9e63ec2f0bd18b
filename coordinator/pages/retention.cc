#include "coordinator/pages/retention.h"

#include <utility>

namespace parallax::coordinator {
namespace {

// How long a finished job waits for its caller to collect the counts.
constexpr absl::Duration kCollectionTime = absl::Minutes(1);

}  // namespace

internal::Pruned Retention::Poll(const std::string& project, const internal::Pruning& terms,
                                 runtime::Step& step) {
  auto job = jobs_.find(terms.site_id());
  if (job != jobs_.end() && job->second.pruner.job_id() != terms.job_id()) {
    if (job->second.pruner.has_work()) return {};
    jobs_.erase(job);
    job = jobs_.end();
  }
  if (job == jobs_.end()) {
    job = jobs_.emplace(terms.site_id(), Job{Pruner(project, terms, bodies_, step)}).first;
  }
  job->second.polled_at = step.now();
  internal::Pruned progress = job->second.pruner.progress();
  if (progress.done()) jobs_.erase(job);
  return progress;
}

void Retention::AfterCrawl(const std::string& project, const std::string& site_id,
                           runtime::Step& step) {
  if (!keep_crawls_) return;
  internal::Pruning terms;
  terms.set_site_id(site_id);
  terms.set_keep(*keep_crawls_);
  Pruner pruner(project, std::move(terms), bodies_, step);
  if (!pruner.has_old_crawls()) return;
  jobs_.erase(site_id);
  jobs_.emplace(site_id, Job{std::move(pruner), absl::InfinitePast()});
}

void Retention::Forgotten(const internal::AuditProgress& progress) {
  const auto job = jobs_.find(progress.site_id());
  if (job != jobs_.end()) job->second.pruner.Forgotten(progress.crawl_id());
}

bool Retention::Advance(runtime::Step& step) {
  std::erase_if(jobs_, [&](const auto& job) {
    return !job.second.pruner.has_work() && job.second.polled_at + kCollectionTime < step.now();
  });
  for (auto& [site_id, job] : jobs_) {
    if (!job.pruner.has_work()) continue;
    job.pruner.Work(step);
    return true;
  }
  return false;
}

bool Retention::Occupies(const std::string& site_id) const {
  const auto job = jobs_.find(site_id);
  return job != jobs_.end() && job->second.pruner.has_work();
}

}  // namespace parallax::coordinator
