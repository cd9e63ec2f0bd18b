#include "extractor/facts/document.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "base/status_macros.h"
#include "base/text/utf8.h"
#include "extractor/facts/fact_extractor.h"
#include "extractor/facts/template_id.h"
#include "extractor/html/gumbo/gumbo_source.h"
#include "extractor/html/stream/stream_source.h"
#include "extractor/pdf/pdf_source.h"
#include "extractor/selectors/content_marks.h"
#include "extractor/selectors/custom_extraction.h"
#include "extractor/selectors/element_tree.h"
#include "web/encoding/charset.h"
#include "web/url/url.h"

namespace parallax::extractor {
namespace {

using Result = absl::StatusOr<internal::ParsedDocument>;

Result FactsOfHtml(const web::Url& url, const internal::ParseRequest& request,
                   const DocumentSource& source) {
  if (!request.force_gumbo() && !request.is_xhtml()) {
    if (const auto extractor = StreamInto<FactExtractor>(source.html)) {
      internal::ParsedDocument document = std::move(*extractor).Finish(url, request, source);
      document.set_was_streamed(true);
      return document;
    }
  }
  FactExtractor extractor;
  RETURN_IF_ERROR(ReadWithGumbo(source.html, request.is_xhtml(), extractor));
  return std::move(extractor).Finish(url, request, source);
}

Result FactsOfTree(const web::Url& url, const internal::ParseRequest& request,
                   const ElementTree& tree, const DocumentSource& source) {
  ASSIGN_OR_RETURN(ContentMarks marks, FindContentMarks(request, tree));
  FactExtractor extractor(std::move(marks));
  tree.Play(extractor);
  return std::move(extractor).Finish(url, request, source);
}

// The streaming pass gives Gumbo's facts, but not always its tree.
bool NeedsTree(const internal::ParseRequest& request) {
  return !request.content_selector().empty() || !request.drop_selector().empty() ||
         !std::ranges::all_of(request.extractions(), &v1::Extraction::has_regex);
}

Result ParsePdf(internal::ParseRequest request, absl::string_view bytes) {
  ASSIGN_OR_RETURN(const web::Url url, web::Url::Parse(request.url()));
  ElementTree tree;
  RETURN_IF_ERROR(ReadPdf(bytes, tree));
  // All of a PDF's text is its main content.
  request.clear_drop_selector();
  request.clear_content_selector();
  request.add_content_selector("body");
  return FactsOfTree(url, request, tree, /*source=*/{});
}

Result ParseHtml(const internal::ParseRequest& request, absl::string_view bytes) {
  ASSIGN_OR_RETURN(const web::Url url, web::Url::Parse(request.url()));
  const absl::string_view encoding =
      request.is_decoded() ? absl::string_view("UTF-8") : request.encoding();
  const bool is_ready =
      encoding == "UTF-8" && !absl::StartsWith(bytes, "\uFEFF") && base::IsValidUtf8(bytes);
  const std::string decoded = is_ready ? "" : web::DecodeToUtf8(bytes, encoding);
  const absl::string_view html = is_ready ? bytes : decoded;
  ElementTree tree;
  const bool needs_tree = NeedsTree(request);
  if (needs_tree) RETURN_IF_ERROR(ReadWithGumbo(html, request.is_xhtml(), tree));
  const DocumentSource source = {.bytes = bytes, .html = html};
  Result document =
      needs_tree ? FactsOfTree(url, request, tree, source) : FactsOfHtml(url, request, source);
  RETURN_IF_ERROR(document.status());
  RunExtractions(request, html, tree, *document);
  if (request.want_template_id() && document->pass().can_run_script()) {
    ASSIGN_OR_RETURN(const uint64_t id, TemplateIdOf(url, html, request.is_xhtml()));
    document->set_template_id(id);
  }
  return document;
}

}  // namespace

internal::ParsedDocument ParseDocument(const internal::ParseRequest& request,
                                       absl::string_view bytes) {
  Result document = request.is_pdf() ? ParsePdf(request, bytes) : ParseHtml(request, bytes);
  if (document.ok()) return *std::move(document);
  internal::ParsedDocument failure;
  failure.set_error(base::RepairUtf8(document.status().message()));
  failure.set_lacks_tool(request.is_pdf() && !absl::IsInvalidArgument(document.status()));
  return failure;
}

}  // namespace parallax::extractor
