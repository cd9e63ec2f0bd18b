#include "auditor/stage/analysis_run.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "auditor/stage/earlier_crawl.h"
#include "auditor/stage/noindex_counts.h"
#include "auditor/stage/segments.h"
#include "base/status_macros.h"

namespace parallax::auditor {

absl::StatusOr<std::unique_ptr<AnalysisRun>> AnalysisRun::Start(
    const CheckTable& table, const SiteCrawl& id, const internal::AuditState& state,
    std::string scratch_folder, runtime::StoreReader& store, runtime::BodyStore& bodies) {
  std::error_code error;
  std::filesystem::remove_all(scratch_folder, error);
  if (!error) std::filesystem::create_directories(scratch_folder, error);
  if (error) {
    return absl::UnavailableError(
        absl::StrCat("cannot make the scratch folder ", scratch_folder, ": ", error.message()));
  }

  internal::AuditConfig config;
  store.Read(id.Key(AuditTable::kConfig), config);
  std::unique_ptr<AnalysisRun> run(
      new AnalysisRun(table, config, SiteWideNoindexOf(state.noindex_counts())));
  run->current_ = {.id = id, .end = state.job_segments()};
  run->info_.saw_all_urls =
      state.job_is_final() && !state.ended().hit_limit() && !state.ended().cancelled();
  run->info_.scratch_folder = std::move(scratch_folder);
  if (const std::optional<EarlierCrawl> earlier =
          FindEarlierCrawl(id, config.started().options(), store, bodies)) {
    run->info_.has_earlier_crawl = true;
    run->info_.earlier_ignored_noindex = earlier->ignored_noindex;
    run->earlier_ = {.id = earlier->id, .end = earlier->state.segment_count()};
  }
  run->analysis_ = std::make_unique<SiteAnalysis>(run->info_);
  return run;
}

AnalysisRun::AnalysisRun(const CheckTable& table, const internal::AuditConfig& config,
                         SiteWideNoindex site_wide_noindex)
    : checks_(table, config.settings(), site_wide_noindex, config.started().options()),
      info_{.checks = checks_, .started = config.started()} {}

AnalysisRun::~AnalysisRun() {
  analysis_.reset();
  // What cannot be removed now is removed when the shard next starts.
  std::error_code ignored;
  std::filesystem::remove_all(info_.scratch_folder, ignored);
}

absl::StatusOr<Verdicts> AnalysisRun::Continue(runtime::StoreReader& store,
                                               runtime::BodyStore& bodies) {
  bytes_read_.reset();
  if (done()) return Verdicts();
  if (current_.next < current_.end || earlier_.next < earlier_.end) {
    return ReadNext(/*earlier=*/current_.next == current_.end, store, bodies);
  }
  return analysis_->JudgeSome();
}

bool AnalysisRun::StartReading(Reading& reading, runtime::StoreReader& store,
                               runtime::BodyStore& bodies) {
  internal::SegmentEntry entry;
  if (!store.Read(reading.id.SegmentKey(reading.next), entry)) return false;
  reading.ahead = std::async(std::launch::async,
                             [entry, &bodies]() -> absl::StatusOr<std::unique_ptr<StoredSegment>> {
                               auto segment = std::make_unique<StoredSegment>();
                               RETURN_IF_ERROR(segment->ReadOrNothing(entry, bodies));
                               return segment;
                             });
  return true;
}

absl::StatusOr<Verdicts> AnalysisRun::ReadNext(bool earlier, runtime::StoreReader& store,
                                               runtime::BodyStore& bodies) {
  Reading& reading = earlier ? earlier_ : current_;
  if (!reading.ahead.valid() && !StartReading(reading, store, bodies)) {
    return earlier ? absl::AbortedError("the earlier crawl was forgotten")
                   : absl::DataLossError("the auditor's store lacks the entry of a segment");
  }
  auto due = std::move(reading.ahead);
  if (++reading.next < reading.end) StartReading(reading, store, bodies);
  ASSIGN_OR_RETURN(const std::unique_ptr<StoredSegment> segment, due.get());
  bytes_read_ = segment->size();
  if (earlier) {
    RETURN_IF_ERROR(analysis_->ReadEarlier(**segment));
    return gone_files_.JudgeEarlier(**segment, checks_, info_.saw_all_urls);
  }
  if (segment->is_lost()) info_.saw_all_urls = false;
  gone_files_.Read(**segment);
  RETURN_IF_ERROR(analysis_->Read(**segment));
  return Verdicts();
}

}  // namespace parallax::auditor
