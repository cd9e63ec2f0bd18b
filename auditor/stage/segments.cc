#include "auditor/stage/segments.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "base/wire.h"
#include "runtime/facts/upgrade.h"

namespace parallax::auditor {
namespace {

using internal::Segment;

constexpr uint32_t kFormatVersion = 1;

bool HasAlternates(const internal::SitemapChunk& chunk) {
  return std::ranges::any_of(chunk.pages(),
                             [](const auto& page) { return !page.alternates().empty(); });
}

}  // namespace

SegmentDraft::SegmentDraft(base::MessageArena& arena) : segment_(arena.New<Segment>()) {
  base::AppendField(Segment::kFormatVersionFieldNumber, kFormatVersion, bytes_);
}

void SegmentDraft::Add(v1::PageObservation& seen, absl::string_view bytes) {
  base::AppendField(Segment::kObservationsFieldNumber, bytes, bytes_);
  segment_.mutable_observations()->AddAllocated(&seen);
}

void SegmentDraft::Add(const internal::OriginFiles& files) {
  base::AppendField(Segment::kOriginFilesFieldNumber, files.SerializeAsString(), bytes_);
  *segment_.add_origin_files() = files;
}

void SegmentDraft::Add(const internal::SearchTrafficChunk& chunk) {
  base::AppendField(Segment::kSearchTrafficFieldNumber, chunk.SerializeAsString(), bytes_);
  *segment_.add_search_traffic() = chunk;
}

void SegmentDraft::Add(const internal::SitemapChunk& chunk) {
  base::AppendField(Segment::kSitemapChunksFieldNumber, chunk.SerializeAsString(), bytes_);
  *segment_.add_sitemap_chunks() = chunk;
}

void SegmentDraft::Add(const internal::SiteProbe& probe) {
  base::AppendField(Segment::kSiteProbesFieldNumber, probe.SerializeAsString(), bytes_);
  *segment_.add_site_probes() = probe;
}

void SegmentDraft::Add(const internal::Probe& probe) {
  base::AppendField(Segment::kProbesFieldNumber, probe.SerializeAsString(), bytes_);
  *segment_.add_probes() = probe;
}

absl::StatusOr<internal::SegmentEntry> SegmentDraft::Write(const SiteCrawl& id,
                                                           runtime::BodyStore& bodies) const {
  internal::SegmentEntry entry;
  entry.set_key(id.SegmentFolder() + base::Sha256Hex(bytes_));
  entry.set_observation_count(segment_.observations_size());
  entry.set_has_alternates(std::ranges::any_of(segment_.sitemap_chunks(), HasAlternates));
  RETURN_IF_ERROR(bodies.PutDurably(entry.key(), bytes_));
  return entry;
}

absl::Status StoredSegment::Read(const internal::SegmentEntry& entry, runtime::BodyStore& bodies) {
  ASSIGN_OR_RETURN(const std::string bytes, bodies.Get(entry.key()));
  if (!segment_.ParseFromString(bytes) || is_lost()) {
    return absl::DataLossError(absl::StrCat("the segment ", entry.key(), " is damaged"));
  }
  if (segment_.format_version() > kFormatVersion) {
    return absl::FailedPreconditionError(absl::StrCat("the segment ", entry.key(), " has format ",
                                                      segment_.format_version(),
                                                      ", which needs a newer version of Parallax"));
  }
  runtime::Upgrade(segment_);
  size_ = bytes.size();
  return absl::OkStatus();
}

absl::Status StoredSegment::ReadOrNothing(const internal::SegmentEntry& entry,
                                          runtime::BodyStore& bodies) {
  absl::Status read = Read(entry, bodies);
  if (!absl::IsNotFound(read) && !absl::IsDataLoss(read)) return read;
  static const base::Counter lost("auditor_lost_segments_total",
                                  "Reads of a segment that was missing or damaged.");
  lost.Add();
  base::Log(base::LogLevel::kError, "the audit goes on without a segment of observations",
            {{"key", entry.key()}, {"error", read.message()}});
  segment_.Clear();
  return absl::OkStatus();
}

}  // namespace parallax::auditor
