#include "auditor/checks/content/page_content.h"

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/normal_forms/text.h"

namespace parallax::auditor {
namespace {

// For what scripts add so often that no page which has them is judged without a render.
bool ScriptsHaveRun(const AuditedPage& page, Reporter& report) {
  if (!CanProveAbsence(page, report)) return false;
  if (page.is_rendered() || !page.raw.facts.can_run_script()) return true;
  report.NotEvaluated(WhyUnrendered(page));
  return false;
}

void TitleMissing(const AuditedPage& page, Reporter& report) {
  if (!page.raw.title.empty() || !page.shown().title.empty() || !ScriptsHaveRun(page, report)) {
    return;
  }
  report.Fail({.message = page.shown().facts.titles().empty() ? "The page has no title"
                                                              : "The page's title is empty"});
}

void TitleMultiple(const AuditedPage& page, Reporter& report) {
  if (!HasNoFailedRender(page, report) || page.shown().facts.titles_size() < 2) return;
  std::set<std::string> titles;
  for (const v1::PlacedText& title : page.shown().facts.titles()) {
    if (std::string text = NormalizeText(title.text()); !text.empty()) {
      titles.insert(std::move(text));
    }
  }
  if (titles.size() < 2) return;
  report.Fail(
      {.message = absl::StrCat("The page has ", titles.size(), " different titles"),
       .evidence = {{"titles", absl::StrCat("\"", absl::StrJoin(titles, "\", \""), "\"")}}});
}

void TitleLong(const AuditedPage& page, Reporter& report) {
  const std::string& title = page.shown().title;
  const int length = CountCharacters(title);
  if (!HasNoFailedRender(page, report) || length <= report.Limit("max_characters")) return;
  report.Fail({.message = absl::StrCat("The title has ", length, " characters"),
               .evidence = {{"title", title}}});
}

void DescriptionMissing(const AuditedPage& page, Reporter& report) {
  if (!page.raw.description.empty() || !page.shown().description.empty() ||
      !CanProveAbsence(page, report)) {
    return;
  }
  report.Fail({.message = page.shown().facts.descriptions().empty()
                              ? "The page has no meta description"
                              : "The page's meta description is empty"});
}

void H1Missing(const AuditedPage& page, Reporter& report) {
  if (!page.shown().h1.empty() || !CanProveAbsence(page, report) ||
      !TriedNoWebSocket(page, report)) {
    return;
  }
  report.Fail({.message = page.shown().facts.h1s().empty() ? "The page has no H1"
                                                           : "The page's H1 is empty"});
}

void NearEmpty(const AuditedPage& page, Reporter& report) {
  const v1::Pass& pass = page.shown().facts;
  const uint32_t words = pass.word_count();
  if (words >= report.Limit("min_words") || pass.has_media_or_form() ||
      (!page.is_home() && page.looks_not_found()) || !ScriptsHaveRun(page, report) ||
      !TriedNoWebSocket(page, report)) {
    return;
  }
  report.Fail({.message = absl::StrCat("The page has ", words, words == 1 ? " word" : " words"),
               .evidence = {{"words", absl::StrCat(words)}, {"text", pass.text_sample()}}});
}

}  // namespace

std::vector<Check> PageContentChecks() {
  return {
      {.id = "title-missing",
       .severity = kError,
       .summary = "The page has no title",
       .why = "The title is the headline of a search result. Without one, the engine makes it up.",
       .fix = "Add a <title> that says what sets this page apart from the others.",
       .when = IsContentPage,
       .page = TitleMissing},

      {.id = "title-multiple",
       .severity = kWarning,
       .summary = "The page has several different titles",
       .why = "Browsers show the first, but a search engine may take any, or join them.",
       .fix = "Let either the layout or the page write the <title>, not both.",
       .when = IsContentPage,
       .page = TitleMultiple},

      {.id = "title-long",
       .severity = kNotice,
       .summary = "The title is too long for a search result",
       .why = "Its end is cut off, or the engine writes a shorter one of its own.",
       .fix = "Put the words that matter first, and shorten what every title repeats.",
       .thresholds = {{"max_characters", 60}},
       .when = IsContentPage,
       .page = TitleLong},

      {.id = "description-missing",
       .severity = kNotice,
       .summary = "The page has no meta description",
       .why = "Search results and link previews then show whatever text they happen to pick.",
       .fix = "Sum the page up in a sentence or two in <meta name=\"description\">.",
       .when = IsContentPage,
       .page = DescriptionMissing},

      {.id = "h1-missing",
       .severity = kNotice,
       .summary = "The page has no main heading",
       .why = "Search engines and screen readers look to the H1 for the page's subject.",
       .fix = "Mark the visible headline up as <h1>. If it is an image, give that alt text.",
       .when = IsContentPage,
       .page = H1Missing},

      {.id = "content-near-empty",
       .severity = kNotice,
       .summary = "The page has hardly any text",
       .why = "There is little to rank it for, and a search engine may take it for an error page.",
       .fix = "Add content, merge the page into another, or give it noindex.",
       .thresholds = {{"min_words", 50}},
       .when = IsContentPage,
       .page = NearEmpty},
  };
}

}  // namespace parallax::auditor
