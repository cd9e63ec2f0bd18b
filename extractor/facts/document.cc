#include "extractor/facts/document.h"

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "extractor/facts/fact_extractor.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "extractor/html/stream/stream_source.h"
#include "web/encoding/charset.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

absl::StatusOr<internal::ParsedDocument> Extract(const internal::ParseRequest& request,
                                                 absl::string_view bytes) {
  ASSIGN_OR_RETURN(const web::Url url, web::Url::Parse(request.url()));
  const absl::string_view encoding =
      request.is_decoded() ? absl::string_view("UTF-8") : request.encoding();
  const bool is_ready =
      encoding == "UTF-8" && !absl::StartsWith(bytes, "\uFEFF") && base::IsValidUtf8(bytes);
  const std::string decoded = is_ready ? "" : web::DecodeToUtf8(bytes, encoding);
  const absl::string_view html = is_ready ? bytes : decoded;
  if (!request.force_gumbo() && !request.is_xhtml()) {
    if (FactExtractor extractor; ReadAsStream(html, extractor)) {
      internal::ParsedDocument document = std::move(extractor).Finish(url, request, {bytes, html});
      document.set_was_streamed(true);
      return document;
    }
  }
  FactExtractor extractor;
  RETURN_IF_ERROR(ReadWithGumbo(html, request.is_xhtml(), extractor));
  return std::move(extractor).Finish(url, request, {bytes, html});
}

}  // namespace

internal::ParsedDocument ParseDocument(const internal::ParseRequest& request,
                                       absl::string_view bytes) {
  absl::StatusOr<internal::ParsedDocument> document = Extract(request, bytes);
  if (document.ok()) return *std::move(document);
  internal::ParsedDocument failure;
  failure.set_error(base::RepairUtf8(document.status().message()));
  return failure;
}

}  // namespace parallax::extractor
