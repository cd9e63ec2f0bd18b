#ifndef PARALLAX_COORDINATOR_TESTING_TEST_SHARD_H_
#define PARALLAX_COORDINATOR_TESTING_TEST_SHARD_H_

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/api/project_view.h"
#include "coordinator/coordinator.h"
#include "coordinator/testing/test_extractor.h"
#include "parallax/v1/crawl_service.pb.h"
#include "runtime/testing/memory_store.h"

namespace parallax::coordinator {

// A coordinator shard under a simulated clock. A model of the web stands in for fetcher and
// extractor, and the auditor answers at once.
class TestShard final : public runtime::Shards {
 public:
  using WebPage = coordinator::WebPage;

  explicit TestShard(CoordinatorOptions options = {});

  // Submits a crawl in project "p", and returns its id.
  absl::StatusOr<std::string> Submit(const std::vector<std::string>& seeds,
                                     const v1::CrawlOptions& options = {},
                                     v1::IfUnfinished if_unfinished = v1::IF_UNFINISHED_RESUME,
                                     const std::string& request_id = "");
  absl::StatusOr<std::string> SubmitRequest(const v1::SubmitCrawlRequest& request);
  absl::Status ChangeState(v1::CrawlState state);
  // One step. False if nothing will ever happen again.
  bool Tick();
  // Steps until there is nothing to do, or `until` holds.
  void Run(const std::function<bool()>& until = nullptr);
  // Submits, runs, and returns the crawl, having forgotten what earlier ones published.
  v1::Crawl CrawlAll(const std::vector<std::string>& seeds, const v1::CrawlOptions& options = {});
  // Loses the stage's memory, as a kill does. Answers that are on their way still arrive.
  void Restart() { stage_.reset(); }

  v1::Crawl Latest() const { return *view.Crawl(""); }
  // The requested URLs of `observations`, sorted, repeats included.
  std::vector<std::string> Observed() const;
  const v1::PageObservation& ObservationOf(const std::string& url) const;

  int count() const override { return 1; }
  std::unique_ptr<runtime::StoreReader> Reader(int shard) override;
  absl::StatusOr<std::string> Call(int shard, absl::string_view request) override;

  // What is not here is a 404.
  std::map<std::string, WebPage> web;
  std::map<std::string, std::vector<std::string>> sitemaps;
  // Of every sitemap entry.
  absl::Time lastmod = absl::UnixEpoch();
  // Sees each answer, and returns how many times it arrives.
  std::function<int(const internal::FetchRequest&, internal::Extracted&)> interfere;

  absl::Time now = absl::FromUnixSeconds(1'800'000'000);
  TestExtractor extractor;
  runtime::MemoryStore store;
  std::unique_ptr<runtime::BodyStore> bodies;
  const ProjectView view{*this, "p"};
  std::vector<internal::FetchRequest> requests;
  std::vector<v1::PageObservation> observations;
  std::vector<v1::PageChange> changes;
  std::vector<v1::CrawlState> states;
  std::vector<internal::SiteEvent> site_events;

 private:
  void Commit(runtime::Step& step);
  void Deliver(const runtime::Record& record);
  internal::Extracted Fetch(const internal::FetchRequest& request);
  void FetchPage(const internal::FetchRequest& request, internal::ExtractedPage& page);
  void Audit(const internal::SiteEvent& event);

  runtime::StageSpec spec_;
  std::unique_ptr<runtime::Stage> stage_;
  std::deque<runtime::Record> inbox_;
  absl::Time wake_ = absl::InfinitePast();
};

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_TESTING_TEST_SHARD_H_
