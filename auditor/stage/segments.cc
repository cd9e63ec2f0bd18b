#include "auditor/stage/segments.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "base/wire.h"
#include "runtime/blobs/compression.h"
#include "runtime/facts/upgrade.h"

namespace parallax::auditor {
namespace {

using internal::Segment;

constexpr uint32_t kFormatVersion = 1;

bool HasAlternates(const internal::SitemapChunk& chunk) {
  return std::ranges::any_of(chunk.pages(),
                             [](const auto& page) { return !page.alternates().empty(); });
}

std::string PieceKey(absl::string_view segment_key, uint32_t piece) {
  return absl::StrCat(TablePrefix(AuditTable::kPieces),
                      absl::StripPrefix(segment_key, TablePrefix(AuditTable::kSegments)), "/",
                      piece);
}

absl::StatusOr<std::string> JoinPieces(const std::string& key, const internal::SegmentEntry& entry,
                                       runtime::StoreReader& store) {
  std::string bytes;
  for (uint32_t piece = 0; piece < entry.open_pieces(); ++piece) {
    const std::optional<std::string> frame = store.Get(PieceKey(key, piece));
    if (!frame) return absl::DataLossError(absl::StrCat("the store lacks a piece of ", key));
    ASSIGN_OR_RETURN(const std::string unpacked, runtime::DecompressBlob(*frame));
    bytes += unpacked;
  }
  return bytes;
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

OpenSegment::OpenSegment(const SiteCrawl& id, uint64_t number, runtime::Step& step)
    : id_(id), key_(id.SegmentKey(number)), step_(step) {
  step_.Read(key_, entry_);
}

void OpenSegment::Count(const SegmentDraft& draft) {
  const Segment& added = draft.segment();
  entry_.set_observation_count(entry_.observation_count() + added.observations_size());
  if (std::ranges::any_of(added.sitemap_chunks(), HasAlternates)) entry_.set_has_alternates(true);
}

void OpenSegment::Append(const SegmentDraft& draft) {
  absl::StatusOr<std::string> piece = runtime::CompressBlob(draft.bytes());
  if (!piece.ok()) return step_.Fail(piece.status());
  step_.Put(PieceKey(key_, entry_.open_pieces()), *std::move(piece));
  Count(draft);
  entry_.set_open_pieces(entry_.open_pieces() + 1);
  entry_.set_open_bytes(entry_.open_bytes() + draft.size());
  step_.Write(key_, entry_);
}

SegmentBlob OpenSegment::Close(const SegmentDraft* draft) {
  absl::StatusOr<std::string> pieces = JoinPieces(key_, entry_, step_);
  step_.Fail(pieces.status());
  std::string bytes = std::move(pieces).value_or("");
  for (uint32_t piece = 0; piece < entry_.open_pieces(); ++piece) {
    step_.Delete(PieceKey(key_, piece));
  }
  if (draft != nullptr) {
    Count(*draft);
    bytes += draft->bytes();
  }
  entry_.clear_open_pieces();
  entry_.clear_open_bytes();
  entry_.set_key(id_.SegmentFolder() + base::Sha256Hex(bytes));
  step_.Write(key_, entry_);
  return {.key = entry_.key(), .bytes = std::move(bytes)};
}

absl::Status StoredSegment::Read(const std::string& key, const internal::SegmentEntry& entry,
                                 runtime::StoreReader& store, runtime::BodyStore& bodies) {
  if (entry.open_pieces() == 0) return Parse(entry.key(), bodies.Get(entry.key()));
  absl::StatusOr<std::string> bytes = JoinPieces(key, entry, store);
  // It may have been closed since, and then starts with those pieces.
  if (internal::SegmentEntry now; !bytes.ok() && store.Read(key, now) && !now.key().empty()) {
    bytes = bodies.Get(now.key());
    if (bytes.ok()) bytes->resize(entry.open_bytes());
  }
  RETURN_IF_ERROR(store.status());
  return Parse(key, bytes);
}

absl::Status StoredSegment::Parse(absl::string_view name,
                                  const absl::StatusOr<std::string>& bytes) {
  RETURN_IF_ERROR(bytes.status());
  if (!segment_.ParseFromString(*bytes) || is_lost()) {
    segment_.Clear();
    return absl::DataLossError(absl::StrCat("the segment ", name, " is damaged"));
  }
  if (segment_.format_version() > kFormatVersion) {
    return absl::FailedPreconditionError(absl::StrCat("the segment ", name, " has format ",
                                                      segment_.format_version(),
                                                      ", which needs a newer version of Parallax"));
  }
  runtime::Upgrade(segment_);
  size_ = bytes->size();
  return absl::OkStatus();
}

absl::Status StoredSegment::ReadOrNothing(const internal::SegmentEntry& entry,
                                          runtime::BodyStore& bodies) {
  absl::Status read = Parse(entry.key(), bodies.Get(entry.key()));
  if (!absl::IsNotFound(read) && !absl::IsDataLoss(read)) return read;
  static const base::Counter lost("auditor_lost_segments_total",
                                  "Reads of a segment that was missing or damaged.");
  lost.Add();
  base::Log(base::LogLevel::kError, "the audit goes on without a segment of observations",
            {{"key", entry.key()}, {"error", read.message()}});
  return absl::OkStatus();
}

}  // namespace parallax::auditor
