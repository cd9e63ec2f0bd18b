#include "auditor/stage/analysis_run.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "auditor/stage/noindex_census.h"
#include "auditor/stage/segments.h"
#include "base/status_macros.h"

namespace parallax::auditor {

absl::StatusOr<std::unique_ptr<AnalysisRun>> AnalysisRun::Start(const CheckTable& table,
                                                                const SiteCrawl& id,
                                                                const internal::AuditState& state,
                                                                std::string scratch_folder,
                                                                runtime::StoreReader& store) {
  std::error_code error;
  std::filesystem::remove_all(scratch_folder, error);
  if (!error) std::filesystem::create_directories(scratch_folder, error);
  if (error) {
    return absl::UnavailableError(
        absl::StrCat("cannot make the scratch folder ", scratch_folder, ": ", error.message()));
  }

  internal::AuditTerms terms;
  store.Read(id.Key(AuditTable::kTerms), terms);
  std::unique_ptr<AnalysisRun> run(
      new AnalysisRun(table, terms, BlanketOf(state.noindex_census())));
  run->current_ = {.id = id, .end = state.job_segments()};
  run->facts_.is_whole =
      state.job_is_final() && !state.ended().hit_limit() && !state.ended().cancelled();
  Reading earlier = FindEarlierCrawl(id, terms.started().options(), store);
  run->facts_.has_earlier_crawl = earlier.end > 0;
  run->facts_.scratch_folder = std::move(scratch_folder);
  for (const auto& make : table.analyses) {
    if (auto analysis = make(run->facts_)) run->analyses_.push_back(std::move(analysis));
  }
  if (std::ranges::any_of(run->analyses_, &SiteAnalysis::compares_crawls)) {
    run->earlier_ = std::move(earlier);
  }
  return run;
}

AnalysisRun::AnalysisRun(const CheckTable& table, const internal::AuditTerms& terms,
                         BlanketNoindex blanket)
    : rules_(table, terms.settings(), blanket),
      facts_{.rules = rules_, .started = terms.started()} {}

AnalysisRun::~AnalysisRun() {
  analyses_.clear();
  // What cannot be removed now is removed when the shard next starts.
  std::error_code ignored;
  std::filesystem::remove_all(facts_.scratch_folder, ignored);
}

absl::StatusOr<Verdicts> AnalysisRun::Continue(runtime::StoreReader& store,
                                               runtime::BodyStore& bodies) {
  bytes_read_.reset();
  if (done()) return Verdicts();
  if (current_.next < current_.end || earlier_.next < earlier_.end) {
    RETURN_IF_ERROR(ReadNext(/*earlier=*/current_.next == current_.end, store, bodies));
    return Verdicts();
  }
  ASSIGN_OR_RETURN(const bool finished, analyses_[judged_]->Judge(verdicts_));
  if (finished) ++judged_;
  if (done()) return std::exchange(verdicts_, {});
  return Verdicts{.found = std::exchange(verdicts_.found, {})};
}

AnalysisRun::Reading AnalysisRun::FindEarlierCrawl(const SiteCrawl& id,
                                                   const v1::CrawlOptions& options,
                                                   runtime::StoreReader& store) {
  Reading latest;
  const std::string prefix = id.HistoryPrefix();
  store.ForEach(prefix, [&](const runtime::Entry& entry) {
    SiteCrawl other = {id.project, entry.key.substr(prefix.size()), id.site};
    if (other.crawl >= id.crawl) return false;
    internal::AuditState state;
    internal::AuditTerms terms;
    store.Read(other.Key(AuditTable::kState), state);
    store.Read(other.Key(AuditTable::kTerms), terms);
    const v1::CrawlOptions& then = terms.started().options();
    if (state.audited() && !state.ended().cancelled() && !state.forgetting() &&
        then.user_agent() == options.user_agent() && then.render() == options.render()) {
      latest = {.id = std::move(other), .end = state.segment_count()};
    }
    return true;
  });
  return latest;
}

absl::Status AnalysisRun::ReadNext(bool earlier, runtime::StoreReader& store,
                                   runtime::BodyStore& bodies) {
  Reading& reading = earlier ? earlier_ : current_;
  internal::SegmentEntry entry;
  if (!store.Read(reading.id.SegmentKey(reading.next++), entry)) {
    return earlier ? absl::AbortedError("the earlier crawl was forgotten")
                   : absl::DataLossError("the auditor's store lacks the entry of a segment");
  }
  StoredSegment segment;
  RETURN_IF_ERROR(segment.ReadOrNothing(entry, bodies));
  bytes_read_ = segment.size();
  if (segment.is_lost() && !earlier) facts_.is_whole = false;
  for (const auto& analysis : analyses_) {
    if (!earlier) {
      RETURN_IF_ERROR(analysis->Read(*segment));
    } else if (analysis->compares_crawls()) {
      RETURN_IF_ERROR(analysis->ReadEarlier(*segment));
    }
  }
  return absl::OkStatus();
}

}  // namespace parallax::auditor
