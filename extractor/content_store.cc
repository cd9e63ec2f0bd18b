#include "extractor/content_store.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/status_macros.h"
#include "web/http/media_type.h"

namespace parallax::extractor {
namespace {

internal::ParseRequest RequestFor(const internal::ContentRecord& record) {
  const internal::ContentSource& source = record.source();
  const internal::Reading& reading = record.reading();
  internal::ParseRequest request;
  request.set_url(source.url());
  request.set_encoding(source.charset());
  request.set_is_decoded(source.is_dom());
  request.set_is_pdf(!source.has_charset());
  request.set_is_xhtml(IsXhtml(source.content_type()));
  request.set_chunk_size(reading.chunk_size());
  *request.mutable_content_selector() = reading.content_selector();
  *request.mutable_drop_selector() = reading.drop_selector();
  *request.mutable_map_origins() = reading.map_origins();
  return request;
}

void ReportMended(const std::string& url, const absl::Status& stored) {
  static const base::Counter mended("contents_mended_total",
                                    "Lost contents that were read from their bodies again.");
  mended.Add();
  if (stored.ok()) return;
  base::Log(base::LogLevel::kWarning, "cannot store a page's lost content again",
            {{"url", url}, {"error", stored.message()}});
}

}  // namespace

absl::StatusOr<internal::ParsedContent> ContentStore::Parse(const internal::ContentRecord& record) {
  const internal::ContentSource& source = record.source();
  const bool may_be_pdf = !source.hash().empty() && web::IsPdf(source.content_type(), "%PDF-");
  if (!source.has_charset() && !may_be_pdf) return NoContent();
  ASSIGN_OR_RETURN(const std::string bytes, bodies_.Get(folder_ + source.hash()));
  if (!source.has_charset() && !web::IsPdf(source.content_type(), bytes)) return NoContent();
  ASSIGN_OR_RETURN(internal::ParsedDocument document, parsers_.Parse(RequestFor(record), bytes));
  if (document.has_error()) {
    return absl::FailedPreconditionError(absl::StrCat("the page has no text: ", document.error()));
  }
  return std::move(*document.mutable_content());
}

absl::Status ContentStore::Put(const internal::ParsedContent& content,
                               internal::ContentRecord& record) {
  record.set_text_hash(content.text_hash());
  record.set_main_word_count(content.main_word_count());
  *record.mutable_digests() = content.digests();
  record.set_key("");
  if (content.blob().empty()) return absl::OkStatus();
  // The record determines the blob, and is far shorter.
  record.set_key(base::Sha256Hex(record.SerializeAsString()));
  return bodies_.Put(folder_ + record.key(), content.blob());
}

absl::StatusOr<internal::Reread> ContentStore::Reread(const internal::RereadRequest& request,
                                                      const internal::Reading& reading) {
  internal::Reread reread;
  reread.set_version_id(request.version_id());
  internal::ContentRecord record;
  *record.mutable_source() = request.content().source();
  *record.mutable_reading() = reading;
  absl::StatusOr<internal::ParsedContent> content = Parse(record);
  if (IsUnreadable(content.status())) return reread;
  RETURN_IF_ERROR(content.status());
  RETURN_IF_ERROR(Put(*content, record));
  *reread.mutable_content() = std::move(record);

  if (request.content().has_key()) return reread;
  if (request.content().reading().SerializeAsString() != reading.SerializeAsString()) {
    content = Parse(request.content());
    if (IsUnreadable(content.status())) return reread;
    RETURN_IF_ERROR(content.status());
  }
  *reread.mutable_listed_digests() = content->digests();
  return reread;
}

absl::StatusOr<internal::Content> ContentStore::Load(const internal::ContentRecord& record) {
  internal::Content content;
  if (record.has_key()) {
    if (record.key().empty()) return content;
    const absl::StatusOr<std::string> blob = bodies_.Get(folder_ + record.key());
    if (blob.ok() && content.ParseFromString(*blob)) return content;
    if (!runtime::IsBlobLost(blob.status())) RETURN_IF_ERROR(blob.status());
  }
  ASSIGN_OR_RETURN(const internal::ParsedContent parsed, Parse(record));
  // A later facts version may read the source differently.
  if (record.has_key() && std::ranges::equal(parsed.digests(), record.digests())) {
    ReportMended(record.source().url(), bodies_.Put(folder_ + record.key(), parsed.blob()));
  }
  if (content.ParseFromString(parsed.blob())) return content;
  return absl::InternalError("the parser's content is garbled");
}

bool IsUnreadable(const absl::Status& status) {
  return runtime::IsBlobLost(status) || absl::IsFailedPrecondition(status);
}

internal::ParsedContent NoContent() {
  internal::ParsedContent content;
  content.set_text_hash(base::Sha256Hex(""));
  return content;
}

}  // namespace parallax::extractor
