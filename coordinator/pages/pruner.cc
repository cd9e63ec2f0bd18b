#include "coordinator/pages/pruner.h"

#include <utility>

#include "absl/hash/hash.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/ids.h"
#include "base/log.h"
#include "coordinator/keys.h"
#include "coordinator/site/site.h"

namespace parallax::coordinator {
namespace {

// 8 MiB: about one false "yes" in 2,000 for a site of two million bodies.
constexpr size_t kFilterBits = size_t{1} << 26;
constexpr int kFilterRounds = 3;
constexpr size_t kBodiesListed = 1000;
// A step holds up the shard's crawls, and a deletion may be a request to a bucket.
constexpr int kBodiesDeleted = 64;

}  // namespace

size_t Pruner::HashFilter::Position(absl::string_view hash, int round) const {
  return absl::HashOf(salt_, round, hash) % kFilterBits;
}

void Pruner::HashFilter::Add(absl::string_view hash) {
  if (bits_.empty()) {
    bits_.resize(kFilterBits);
    salt_ = absl::GetCurrentTimeNanos();
  }
  for (int round = 0; round < kFilterRounds; ++round) bits_[Position(hash, round)] = true;
}

bool Pruner::HashFilter::MayContain(absl::string_view hash) const {
  for (int round = 0; round < kFilterRounds; ++round) {
    if (bits_.empty() || !bits_[Position(hash, round)]) return false;
  }
  return true;
}

Pruner::Pruner(std::string project, internal::Pruning terms, runtime::BodyStore& bodies,
               runtime::Step& step)
    : project_(std::move(project)), terms_(std::move(terms)), bodies_(bodies) {
  std::vector<internal::SiteHistory> crawls;
  step.ForEach(keys::History(terms_.site_id()), [&](const runtime::Entry& entry) {
    return step.Parse(entry, crawls.emplace_back());
  });
  for (const internal::SiteHistory& crawl : crawls) {
    const bool recent = terms_.has_ended_before() &&
                        base::FromProto(crawl.ended_at()) > base::FromProto(terms_.ended_before());
    if (recent || crawls.size() - doomed_.size() <= terms_.keep()) {
      oldest_kept_ = crawl.crawl_id();
      break;
    }
    doomed_.push_back(crawl.crawl_id());
  }
  counts_.set_crawls(doomed_.size());
}

internal::Pruned Pruner::progress() const {
  internal::Pruned progress = counts_;
  progress.set_done(!has_work() && awaited_.empty());
  return progress;
}

void Pruner::Work(runtime::Step& step) {
  const auto next_if = [&](bool through, Phase next) {
    if (!through) return;
    phase_ = next;
    cursor_.clear();
  };
  switch (phase_) {
    case Phase::kCrawls:
      return next_if(RemoveCrawl(step), Phase::kVersions);
    case Phase::kVersions:
      return next_if(SiftVersions(step), Phase::kPages);
    case Phase::kPages:
      return next_if(SiftPages(step), Phase::kBodies);
    case Phase::kBodies:
      return next_if(SweepBodies(step), Phase::kDone);
    case Phase::kDone:
      return;
  }
}

bool Pruner::RemoveCrawl(runtime::Step& step) {
  if (doomed_.empty() || terms_.dry_run()) return true;
  const std::string& site = terms_.site_id();
  const std::string& crawl = doomed_.front();
  if (!step.DeleteSome(keys::Change(site, crawl)) || !step.DeleteSome(keys::Skip(site, crawl))) {
    return false;
  }
  step.Delete(keys::History(site, crawl));

  internal::FrontierMessage message;
  internal::SiteReport& report = *message.mutable_report();
  report.set_project_id(project_);
  report.set_crawl_id(crawl);
  report.mutable_status()->set_site_id(site);
  report.set_pruned(true);
  SendToShard(base::RouteOf(project_), message, step);

  internal::SiteEvent event;
  event.set_project_id(project_);
  event.set_site_id(site);
  event.set_crawl_id(crawl);
  event.set_forget_crawl(true);
  SendToAuditor(event, step);
  awaited_.insert(crawl);
  doomed_.pop_front();
  return doomed_.empty();
}

bool Pruner::SiftVersions(runtime::Step& step) {
  const bool through = VisitBatch<v1::PageVersion>(
      keys::Version(terms_.site_id()), cursor_, step, [&](const v1::PageVersion& version) {
        if (undecided_) {
          const bool replaced = version.page_id() == undecided_->page_id();
          Decide(*undecided_, !replaced || version.crawl_id() > oldest_kept_, step);
        }
        undecided_ = version;
      });
  if (through && undecided_) Decide(*undecided_, /*needed=*/true, step);
  return through;
}

void Pruner::Decide(const v1::PageVersion& version, bool needed, runtime::Step& step) {
  if (needed && !removes_site()) {
    in_use_.Add(version.content_hash());
    in_use_.Add(version.dom_hash());
    return;
  }
  counts_.set_versions(counts_.versions() + 1);
  if (!terms_.dry_run()) step.Delete(keys::Version(version.version_id()));
}

bool Pruner::SiftPages(runtime::Step& step) {
  return VisitBatch<internal::PageRecord>(keys::Page(terms_.site_id()), cursor_, step,
                                          [&](const internal::PageRecord& record) {
                                            if (!removes_site()) {
                                              in_use_.Add(record.stored().content_hash());
                                              in_use_.Add(record.stored().dom_hash());
                                            } else if (!terms_.dry_run()) {
                                              step.Delete(keys::Page(record.page().page_id()));
                                            }
                                          });
}

bool Pruner::SweepBodies(runtime::Step& step) {
  // A write makes the step a transaction, which fails if the shard has a new owner by now.
  step.Delete(keys::Run(terms_.site_id()));
  const auto give_up = [&](const absl::Status& status) {
    base::Log(base::LogLevel::kWarning, "pruning stopped",
              {{"project", project_}, {"cause", status.message()}});
    counts_.set_error(std::string(status.message()));
    return true;
  };
  const std::string folder = removes_site() ? runtime::SiteFolder(project_, terms_.site_id())
                                            : runtime::BodyFolder(project_, terms_.site_id());
  const auto listed = bodies_.List(folder, cursor_, kBodiesListed);
  if (!listed.ok()) return give_up(listed.status());
  int deleted = 0;
  for (const std::string& key : *listed) {
    cursor_ = key;
    if (in_use_.MayContain(absl::string_view(key).substr(folder.size()))) continue;
    counts_.set_bodies(counts_.bodies() + 1);
    if (terms_.dry_run()) continue;
    if (const absl::Status status = bodies_.Delete(key); !status.ok()) return give_up(status);
    if (++deleted == kBodiesDeleted) return false;
  }
  return listed->size() < kBodiesListed;
}

}  // namespace parallax::coordinator
