#include "coordinator/api/page_content.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "coordinator/keys.h"
#include "coordinator/pages/content_update.h"
#include "coordinator/pages/freshness.h"
#include "re2/re2.h"
#include "runtime/blobs/body_store.h"

namespace parallax::coordinator {
namespace {

// The same kind of source in the Page's latest response.
internal::ContentRecord WithLatestSource(internal::ContentRecord record,
                                         const internal::StoredResponse& latest) {
  record.clear_key();
  internal::ContentSource& source = *record.mutable_source();
  source.set_hash(source.is_dom() ? latest.dom_hash() : latest.content_hash());
  if (latest.has_charset()) source.set_charset(latest.charset());
  return record;
}

v1::Chunk ChunkAt(int position, const internal::Content& content, const v1::Page& page) {
  const internal::Content::Chunk& stored = content.chunks(position);
  v1::Chunk chunk;
  chunk.set_chunk_id(ChunkId(page.page_id(), stored.digest()));
  chunk.set_page_id(page.page_id());
  chunk.set_url(page.url());
  chunk.set_version_id(page.current_version_id());
  chunk.set_position(position);
  for (const uint32_t heading : stored.headings()) {
    chunk.add_headings(content.headings(static_cast<int>(heading)));
  }
  chunk.set_text(stored.has_own_text() ? stored.own_text()
                                       : content.markdown().substr(stored.begin(), stored.size()));
  return chunk;
}

}  // namespace

absl::StatusOr<internal::Content> LoadContent(const ProjectView& view, const ContentLoader& load,
                                              const internal::PageRecord& page,
                                              const std::string& version_id) {
  ASSIGN_OR_RETURN(const internal::ContentRecord record, view.Content(page, version_id));
  const std::string folder = runtime::BodyFolder(view.project(), page.page().site_id());
  absl::StatusOr<internal::Content> content = load(folder, record);
  if (runtime::IsBlobLost(content.status()) && version_id == page.page().current_version_id()) {
    const internal::ContentRecord stand_in = WithLatestSource(record, page.stored());
    if (!stand_in.source().hash().empty()) content = load(folder, stand_in);
  }
  if (!runtime::IsBlobLost(content.status())) return content;
  return absl::DataLossError(absl::StrCat(
      "the stored content of ", page.page().url(), " is lost, and so is its body (",
      content.status().message(), "); the next crawl stores the page's current one again"));
}

absl::StatusOr<uint64_t> ForEachChunk(const ProjectView& view, const ContentLoader& load,
                                      const v1::ListChunksRequest& request,
                                      const std::function<absl::Status(v1::Chunk&)>& visit) {
  const RE2 pattern(request.url_pattern(), RE2::Quiet);
  if (!pattern.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("url_pattern is not a regular expression: ", pattern.error()));
  }
  uint64_t unreadable = 0;
  const auto visit_page = [&](const internal::PageRecord& record) -> absl::Status {
    const v1::Page& page = record.page();
    if (!IsIndexed(record) || !RE2::PartialMatch(page.url(), pattern)) return absl::OkStatus();
    const auto content = LoadContent(view, load, record, page.current_version_id());
    if (absl::IsDataLoss(content.status()) || absl::IsFailedPrecondition(content.status())) {
      ++unreadable;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(content.status());
    for (int position = 0; position < content->chunks_size(); ++position) {
      v1::Chunk chunk = ChunkAt(position, *content, page);
      RETURN_IF_ERROR(visit(chunk));
    }
    return absl::OkStatus();
  };
  if (!request.page_id().empty()) {
    ASSIGN_OR_RETURN(const internal::PageRecord record, view.Page(request.page_id()));
    RETURN_IF_ERROR(visit_page(record));
    return unreadable;
  }
  RETURN_IF_ERROR(view.WalkSites("", keys::Page, [&](const std::string& value) {
    internal::PageRecord record;
    return record.ParseFromString(value) ? visit_page(record)
                                         : absl::DataLossError("a stored Page is corrupt");
  }));
  return unreadable;
}

}  // namespace parallax::coordinator
