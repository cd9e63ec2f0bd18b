#include "extractor/stored_extraction.h"

#include <string>
#include <utility>

#include "base/status_macros.h"
#include "extractor/size_limit.h"

namespace parallax::extractor {

absl::StatusOr<v1::PageExtraction> ExtractFromStored(const v1::ExtractRequest& request,
                                                     const v1::PageObservation& seen,
                                                     runtime::BodyStore& bodies,
                                                     ParserPool& parsers) {
  internal::ParseRequest parse;
  parse.set_url(seen.url());
  parse.set_encoding(seen.charset());
  parse.set_is_xhtml(IsXhtml(seen.content_type()));
  *parse.mutable_extractions() = request.extractions();

  v1::PageExtraction page;
  page.set_url(seen.url());
  auto& extracted = *page.mutable_extracted();
  for (const v1::Extraction& extraction : request.extractions()) extracted[extraction.name()];
  for (const bool is_dom : {false, true}) {
    const std::string& hash = is_dom ? seen.dom_hash() : seen.content_hash();
    if (hash.empty()) continue;
    const absl::StatusOr<std::string> bytes =
        bodies.Get(runtime::BodyKey(seen.project_id(), seen.site_id(), hash));
    if (runtime::IsBlobLost(bytes.status())) continue;
    RETURN_IF_ERROR(bytes.status());
    parse.set_is_decoded(is_dom);
    ASSIGN_OR_RETURN(internal::ParsedDocument document, parsers.Parse(parse, *bytes));
    for (auto& [name, values] : *document.mutable_extracted()) {
      *(is_dom ? extracted[name].mutable_rendered() : extracted[name].mutable_raw()) =
          std::move(values);
    }
  }
  CutExtracted(kMaxExtractedBytes, extracted);
  return page;
}

}  // namespace parallax::extractor
