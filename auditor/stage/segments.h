#ifndef PARALLAX_AUDITOR_STAGE_SEGMENTS_H_
#define PARALLAX_AUDITOR_STAGE_SEGMENTS_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "auditor/stage/keys.h"
#include "base/message_arena.h"
#include "parallax/internal/auditor_store.pb.h"
#include "runtime/blobs/body_store.h"

namespace parallax::auditor {

// A segment is cut before it would pass this size, so only one large record can make it larger.
inline constexpr size_t kSegmentBytes = size_t{4} << 20;

// A segment that is being filled. It holds each record as a message, for the checks, and as the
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
  size_t size() const { return bytes_.size(); }

  // Stores it durably. Its name is the hash of its bytes, so neither a repeated step nor a shard's
  // former owner can replace it with others. One whose step is never committed stays unused until
  // its crawl is forgotten.
  absl::StatusOr<internal::SegmentEntry> Write(const SiteCrawl& id,
                                               runtime::BodyStore& bodies) const;

 private:
  internal::Segment& segment_;
  std::string bytes_;
};

// A segment that was read back.
class StoredSegment {
 public:
  absl::Status Read(const internal::SegmentEntry& entry, runtime::BodyStore& bodies);

  // The same for an audit, which must go on: a segment that is missing or damaged is logged and
  // counted, and reads as empty. Any other failure may pass, and is returned.
  absl::Status ReadOrNothing(const internal::SegmentEntry& entry, runtime::BodyStore& bodies);

  internal::Segment& operator*() { return segment_; }
  internal::Segment* operator->() { return &segment_; }
  bool is_lost() const { return segment_.format_version() == 0; }
  // In bytes, serialised.
  size_t size() const { return size_; }

 private:
  base::MessageArena arena_;
  internal::Segment& segment_ = arena_.New<internal::Segment>();
  size_t size_ = 0;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_STAGE_SEGMENTS_H_
