#ifndef PARALLAX_COORDINATOR_SITE_SITE_SCHEDULER_H_
#define PARALLAX_COORDINATOR_SITE_SITE_SCHEDULER_H_

#include <map>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "coordinator/frontier/recent_urls.h"
#include "coordinator/pages/retention.h"
#include "coordinator/site/site_crawler.h"
#include "runtime/stage/stage.h"

namespace parallax::coordinator {

// The sites of one shard. Each runs one crawl at a time, and only so many run at once; the rest
// wait in the store, in the order in which their crawls were submitted.
class SiteScheduler {
 public:
  // `retention` works on sites between their crawls, and must outlive the scheduler.
  SiteScheduler(runtime::ShardId shard, Retention& retention, ParityTestMaker make_parity_test,
                runtime::Step& step);
  ~SiteScheduler();

  // Pauses what is running, without waiting for the specs that will say so.
  void PauseAll(runtime::Step& step);

  void Handle(internal::CrawlSpec spec, runtime::Step& step);
  void Handle(const internal::SeedChunk& chunk, runtime::Step& step);
  void Handle(internal::Extracted& result, runtime::Step& step);
  void Handle(const internal::AuditProgress& progress);
  void Handle(const internal::RetentionDue& due, runtime::Step& step);

  absl::Time Advance(runtime::Step& step);

  bool IsCrawling(const std::string& site_id) const { return active_.contains(site_id); }

 private:
  int RunningCount() const;
  void ReportDepth() const;
  void StartWaitingSites(runtime::Step& step);
  // True once none is left.
  bool DropWaitingSites(const ActiveCrawl& crawl, runtime::Step& step);

  const std::string shard_name_;
  const int max_running_;
  Retention& retention_;
  const ParityTestMaker make_parity_test_;
  RecentUrls recent_;
  // By crawl id.
  std::map<std::string, std::shared_ptr<const ActiveCrawl>> crawls_;
  // By site id.
  std::map<std::string, std::unique_ptr<SiteCrawler>> active_;
  bool may_start_more_ = true;
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_SITE_SITE_SCHEDULER_H_
