#ifndef PARALLAX_AUDITOR_STAGE_SEGMENTS_H_
#define PARALLAX_AUDITOR_STAGE_SEGMENTS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "auditor/stage/keys.h"
#include "base/message_arena.h"
#include "parallax/internal/auditor_store.pb.h"
#include "runtime/blobs/body_store.h"
#include "runtime/stage/stage.h"

namespace parallax::auditor {

// A segment is cut before it would pass this size, so only one large record can make it larger.
inline constexpr size_t kSegmentBytes = size_t{4} << 20;

// A smaller segment stays open for the input of later steps.
inline constexpr size_t kMinSegmentBytes = size_t{1} << 20;

// One step's input for a site. It holds each record as a message, for the checks, and as the
// bytes that it came in, for storing.
class SegmentDraft {
 public:
  // `arena` must outlive it.
  explicit SegmentDraft(base::MessageArena& arena);

  // `seen` is `bytes` parsed, in the same arena.
  void Add(v1::PageObservation& seen, absl::string_view bytes);
  void Add(const internal::OriginFiles& files);
  void Add(const internal::SitemapChunk& chunk);
  void Add(const internal::SiteProbe& probe);
  void Add(const internal::Probe& probe);
  void Add(const internal::SearchTrafficChunk& chunk);

  const internal::Segment& segment() const { return segment_; }
  const std::string& bytes() const { return bytes_; }
  size_t size() const { return bytes_.size(); }

 private:
  internal::Segment& segment_;
  std::string bytes_;
};

// A blob that must be stored durably before the step is committed.
struct SegmentBlob {
  std::string key;
  std::string bytes;
};

// The last segment of a site's crawl. It lies in the auditor's store while it is small, so that a
// slow crawl does not leave a blob for each step.
class OpenSegment {
 public:
  // `id` and `step` must outlive it.
  OpenSegment(const SiteCrawl& id, uint64_t number, runtime::Step& step);

  uint64_t size() const { return entry_.open_bytes(); }
  void Append(const SegmentDraft& draft);

  // Ends it with `draft`, unless that is null. The blob's name is the hash of its bytes, so neither
  // a repeated step nor a shard's former owner can replace it with others. One whose step is never
  // committed stays unused until its crawl is forgotten.
  SegmentBlob Close(const SegmentDraft* draft);

 private:
  void Count(const SegmentDraft& draft);

  const SiteCrawl& id_;
  const std::string key_;
  runtime::Step& step_;
  internal::SegmentEntry entry_;
};

// A segment that was read back.
class StoredSegment {
 public:
  // `entry` was read from `store` under `key`. An open segment is read as it was then.
  absl::Status Read(const std::string& key, const internal::SegmentEntry& entry,
                    runtime::StoreReader& store, runtime::BodyStore& bodies);

  // A closed segment for an audit, which must go on: one that is missing or damaged is logged and
  // counted, and reads as empty. Any other failure may pass, and is returned.
  absl::Status ReadOrNothing(const internal::SegmentEntry& entry, runtime::BodyStore& bodies);

  internal::Segment& operator*() { return segment_; }
  internal::Segment* operator->() { return &segment_; }
  bool is_lost() const { return segment_.format_version() == 0; }
  // In bytes, serialised.
  size_t size() const { return size_; }

 private:
  absl::Status Parse(absl::string_view name, const absl::StatusOr<std::string>& bytes);

  base::MessageArena arena_;
  internal::Segment& segment_ = arena_.New<internal::Segment>();
  size_t size_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_SEGMENTS_H_
