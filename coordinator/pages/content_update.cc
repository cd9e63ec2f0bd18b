#include "coordinator/pages/content_update.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "runtime/facts/reading.h"

namespace parallax::coordinator {
namespace {

using internal::ContentRecord;
using internal::PageRecord;
using Digests = absl::Span<const uint64_t>;
using Ids = google::protobuf::RepeatedPtrField<std::string>;

constexpr size_t kDigitsOfPage = 16;

std::optional<ContentRecord> ContentOfNewVersion(const std::optional<ContentRecord>& stored,
                                                 const ContentRecord& offered) {
  if (offered.has_key()) return offered;
  if (stored && stored->source().hash() == offered.source().hash()) return stored;
  // An extractor of release 0.1.0 offers nothing.
  return std::nullopt;
}

// Where the version's own source is lost, a response with the same text stands in for it.
std::optional<ContentRecord> RereadContent(const std::optional<ContentRecord>& stored,
                                           const Outcome& outcome, const PageRecord& after) {
  const ContentRecord* offered = nullptr;
  if (outcome.reread != nullptr && outcome.reread->has_content()) {
    offered = &outcome.reread->content();
  } else if (after.last_outcome_ok() && outcome.content.has_key() &&
             !outcome.seen.has_parse_error() && outcome.content.text_hash() == after.text_hash()) {
    offered = &outcome.content;
  }
  if (offered == nullptr ||
      (stored && runtime::IsSameReading(stored->reading(), offered->reading()))) {
    return std::nullopt;
  }
  return *offered;
}

Digests DigestsOf(const PageRecord& record, const std::optional<ContentRecord>& content) {
  return IsIndexed(record) && content ? Digests(content->digests()) : Digests();
}

Ids IdsOnlyIn(Digests these, Digests others, const v1::Page& page) {
  const absl::flat_hash_set<uint64_t> left_out(others.begin(), others.end());
  Ids ids;
  for (const uint64_t digest : these) {
    if (!left_out.contains(digest)) ids.Add(ChunkId(page.page_id(), digest));
  }
  return ids;
}

}  // namespace

std::string ChunkId(absl::string_view page_id, uint64_t digest) {
  if (page_id.size() > kDigitsOfPage) page_id.remove_prefix(page_id.size() - kDigitsOfPage);
  return absl::StrCat(page_id, absl::Hex(digest, absl::kZeroPad16));
}

void UpdateContent(const PageRecord& before, const std::optional<ContentRecord>& stored,
                   const Outcome& outcome, absl::Time now, PageUpdate& update) {
  update.content = update.version ? ContentOfNewVersion(stored, outcome.content)
                                  : RereadContent(stored, outcome, update.record);
  if (!update.content && !update.change) return;
  const std::optional<ContentRecord>& current =
      update.content || update.version ? update.content : stored;

  // The feed never named the chunks of a version without content. An index that follows it lacks
  // them all, and one that was filled from ListChunks has them all. These lists suit both.
  const Digests announced = DigestsOf(before, stored);
  const Digests listed = IsIndexed(before) && !stored && outcome.reread != nullptr
                             ? Digests(outcome.reread->listed_digests())
                             : announced;
  const Digests wanted = DigestsOf(update.record, current);
  Ids added = IdsOnlyIn(wanted, announced, before.page());
  Ids removed = IdsOnlyIn(listed, wanted, before.page());

  if (!update.change) {
    if (added.empty() && removed.empty()) return;
    update.change = MakeChange(v1::CHANGE_TYPE_REREAD, update.record, outcome.seen, now);
  }
  if (current) update.change->set_text_hash(current->text_hash());
  update.change->mutable_chunks_added()->Swap(&added);
  update.change->mutable_chunks_removed()->Swap(&removed);
}

}  // namespace parallax::coordinator
