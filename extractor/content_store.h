#ifndef PARALLAX_EXTRACTOR_CONTENT_STORE_H_
#define PARALLAX_EXTRACTOR_CONTENT_STORE_H_

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "extractor/process/parser_pool.h"
#include "parallax/internal/content.pb.h"
#include "parallax/internal/parser.pb.h"
#include "runtime/blobs/body_store.h"

namespace parallax::extractor {

// The text, Markdown and chunks of one site's pages, as blobs beside the bodies that they are read
// from. In these functions `record` gives a source and a way of reading.
class ContentStore {
 public:
  // `folder` is the site's `BodyFolder`. `bodies` and `parsers` must outlive this.
  ContentStore(std::string folder, runtime::BodyStore& bodies, ParserPool& parsers)
      : folder_(std::move(folder)), bodies_(bodies), parsers_(parsers) {}

  // NOT_FOUND or DATA_LOSS if the source is lost, and FAILED_PRECONDITION if it is beyond parsing.
  absl::StatusOr<internal::ParsedContent> Parse(const internal::ContentRecord& record);
  // Stores `content`, and completes `record` with it.
  absl::Status Put(const internal::ParsedContent& content, internal::ContentRecord& record);

  // Stores a version's content in another way of reading. A source that cannot be read is no error.
  absl::StatusOr<internal::Reread> Reread(const internal::RereadRequest& request,
                                          const internal::Reading& reading);

  // What `record` names. If that is lost, or was never stored, it is read from the source, with the
  // errors of `Parse`.
  absl::StatusOr<internal::Content> Load(const internal::ContentRecord& record);

 private:
  std::string folder_;
  runtime::BodyStore& bodies_;
  ParserPool& parsers_;
};

// Whether a failed `ContentStore::Parse` is the fault of the source.
bool IsUnreadable(const absl::Status& status);

// The content of a document that has no text.
internal::ParsedContent NoContent();

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_CONTENT_STORE_H_
