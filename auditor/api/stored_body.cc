#include "auditor/api/stored_body.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/status_macros.h"

namespace parallax::auditor {
namespace {

class BodyReading {
 public:
  BodyReading(runtime::BodyStore& bodies, const std::string& project)
      : bodies_(bodies), project_(project) {}

  absl::StatusOr<std::string> Raw(const v1::PageVersion& content) const {
    if (!content.content_hash().empty()) return Blob(content, content.content_hash(), "body");
    return absl::NotFoundError(absl::StrCat(
        content.url(), " has no stored body: it is a large or slow download, or a stream"));
  }

  absl::StatusOr<std::string> Rendered(const v1::PageVersion& content) const {
    if (content.has_dom_hash()) return Blob(content, content.dom_hash(), "rendered DOM");
    return absl::NotFoundError(absl::StrCat(
        content.url(), " has no rendered DOM: it runs no script, or it was not rendered"));
  }

 private:
  absl::StatusOr<std::string> Blob(const v1::PageVersion& content, absl::string_view hash,
                                   absl::string_view what) const {
    const absl::string_view site =
        absl::string_view(content.page_id()).substr(0, base::kSiteIdDigits);
    absl::StatusOr<std::string> bytes = bodies_.Get(runtime::BodyKey(project_, site, hash));
    if (bytes.ok()) return bytes;
    const bool missing = absl::IsNotFound(bytes.status());
    if (!missing && !absl::IsDataLoss(bytes.status())) {
      return absl::InternalError(bytes.status().message());
    }
    return absl::DataLossError(absl::StrCat(
        "the stored ", what, " of ", content.url(), " is ", missing ? "missing" : "corrupt", " (",
        bytes.status().message(), "); the next crawl stores the page's current one again"));
  }

  runtime::BodyStore& bodies_;
  const std::string& project_;
};

}  // namespace

absl::StatusOr<std::string> ReadStoredBody(runtime::BodyStore& bodies, const BodyLookups& lookups,
                                           const std::string& project,
                                           const v1::GetBodyRequest& request) {
  if (request.page_id().empty() && request.version_id().empty()) {
    return absl::InvalidArgumentError("give a page_id or a version_id");
  }
  ASSIGN_OR_RETURN(const v1::PageVersion content,
                   lookups.find_bodies(project, request.page_id(), request.version_id()));
  if (!request.page_id().empty() && request.page_id() != content.page_id()) {
    return absl::InvalidArgumentError(absl::StrCat("version ", content.version_id(),
                                                   " belongs to another page, ", content.url()));
  }
  const BodyReading reading(bodies, project);
  switch (request.kind()) {
    case v1::BODY_KIND_UNSPECIFIED:
    case v1::BODY_KIND_RAW:
      return reading.Raw(content);
    case v1::BODY_KIND_RENDERED:
      return reading.Rendered(content);
    case v1::BODY_KIND_TEXT:
    case v1::BODY_KIND_MARKDOWN: {
      ASSIGN_OR_RETURN(internal::Content main, lookups.find_content(project, content));
      return std::move(request.kind() == v1::BODY_KIND_TEXT ? *main.mutable_text()
                                                            : *main.mutable_markdown());
    }
    default:
      return absl::InvalidArgumentError(absl::StrCat(request.kind(), " is no kind of body"));
  }
}

}  // namespace parallax::auditor
