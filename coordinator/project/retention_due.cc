#include "coordinator/project/retention_due.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/ids.h"
#include "coordinator/project/crawl_history.h"
#include "coordinator/site/site.h"
#include "runtime/facts/baseline.h"

namespace parallax::coordinator {
namespace {

using internal::CrawlRecord;

// The id of the crawl that `crawl`'s findings are compared with; "" for none.
std::string BaselineOf(const v1::Crawl& crawl, const std::vector<CrawlRecord>& crawls) {
  const auto fit = [&](const CrawlRecord& other) {
    return runtime::FitAsBaseline(other.crawl(), crawl);
  };
  const auto best = std::ranges::max_element(crawls.rbegin(), crawls.rend(), {}, fit);
  if (best == crawls.rend() || fit(*best) == runtime::BaselineFit::kNone) return "";
  return best->crawl().crawl_id();
}

}  // namespace

void SendRetentionDue(const CrawlRecord& record, runtime::Step& step) {
  const v1::Crawl& crawl = record.crawl();
  const std::vector<CrawlRecord> crawls = ReadCrawls(step, crawl.project_id());
  const std::string baseline = record.awaits_acknowledgement() ? BaselineOf(crawl, crawls) : "";
  ForEachSiteOf(crawl, step, [&](const std::string& site_id) {
    internal::FrontierMessage message;
    internal::RetentionDue& due = *message.mutable_retention_due();
    due.set_project_id(crawl.project_id());
    due.set_site_id(site_id);
    const std::vector<std::string> whole = LastWholeCrawlsOfSite(site_id, crawls, step);
    due.mutable_whole_crawl_ids()->Assign(whole.begin(), whole.end());
    if (!baseline.empty()) due.add_whole_crawl_ids(baseline);
    SendToShard(base::RouteOf(site_id), message, step);
  });
}

}  // namespace parallax::coordinator
