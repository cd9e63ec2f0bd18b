#include "auditor/checks/search/custom_search.h"

#include <cstddef>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "auditor/checks/search/stored_documents.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "base/text/utf8.h"
#include "re2/re2.h"

namespace parallax::auditor {
namespace {

constexpr size_t kMaxMatchBytes = 200;
constexpr absl::string_view kNotRendered = "the page was not rendered";

absl::string_view NameOf(v1::SearchSource source) {
  if (source == v1::SEARCH_SOURCE_RENDERED) return "rendered page";
  return source == v1::SEARCH_SOURCE_TEXT ? "main text" : "HTML";
}

// Whether a pattern that the document lacks is missing from the page.
bool ShowsAbsence(const AuditedPage& page, v1::SearchSource source, Reporter& report) {
  if (source == v1::SEARCH_SOURCE_TEXT) return CanProveAbsence(page, report);
  if (page.seen.truncated()) report.NotEvaluated("the page was too large to record in full");
  return !page.seen.truncated();
}

void Search(const v1::Search& search, const AuditedPage& page, StoredDocuments& documents,
            Reporter& report) {
  const bool expects_it = search.expect() == v1::SEARCH_EXPECTATION_PRESENT;
  // The HTML of a page that can run no script stands in for its DOM, but only to show a match.
  const bool lacks_dom = search.source() == v1::SEARCH_SOURCE_RENDERED && !page.is_rendered();
  if (lacks_dom && page.raw.facts.can_run_script()) return report.NotEvaluated(kNotRendered);
  const std::string* document =
      documents.Read(page.seen, lacks_dom ? v1::SEARCH_SOURCE_RAW : search.source());
  if (document == nullptr) return report.NotEvaluated("what the search reads is not stored");

  re2::StringPiece match;
  const bool holds_it = documents.Compiled(search.pattern())
                            .Match(*document, 0, document->size(), RE2::UNANCHORED, &match, 1);
  if (!holds_it && !ShowsAbsence(page, search.source(), report)) return;
  if (holds_it == expects_it) return;
  if (!holds_it && lacks_dom) return report.NotEvaluated(kNotRendered);

  Fault fault = {.severity = search.severity(),
                 .variant = search.name(),
                 .evidence = {{"name", search.name()}, {"pattern", search.pattern()}}};
  std::string outcome = absl::StrCat("has no match for ", search.pattern());
  if (holds_it) {
    fault.evidence["match"] =
        std::string(base::TruncateUtf8({match.data(), match.size()}, kMaxMatchBytes));
    outcome = absl::StrCat("holds \"", fault.evidence["match"], "\"");
  }
  fault.message = absl::StrCat(search.name(), ": the ", NameOf(search.source()), " ", outcome);
  report.Fail(std::move(fault));
}

void CustomSearch(const AuditedPage& page, StoredDocuments& documents, Reporter& report) {
  for (const v1::Search& search : report.settings().searches()) {
    if (RE2::PartialMatch(page.url(), documents.Compiled(search.urls())) &&
        IsLiveHtml(page, report)) {
      Search(search, page, documents, report);
    }
  }
}

}  // namespace

std::vector<Check> CustomSearchChecks() {
  return {
      {.id = "custom-search",
       .severity = kWarning,
       .needs = kSearches,
       .summary = "A page lacks a pattern that you expect, or holds one that you do not",
       .why = "A [[search]] table in the config file sets this rule for the site, as for a tag "
              "that every page needs or a name that is retired. It may set its own severity.",
       .fix = "Change the page or its template, or narrow the search with urls.",
       .documents = CustomSearch},
  };
}

}  // namespace parallax::auditor
