#include "auditor/checks/html/document_head.h"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/normal_forms/text.h"
#include "re2/re2.h"
#include "web/http/media_type.h"

namespace parallax::auditor {
namespace {

// The last tag with content, which is the one that browsers obey. Null if there is none.
const v1::MetaTag* ViewportOf(const AuditedPage& page) {
  const v1::MetaTag* last = nullptr;
  for (const AuditedPass* pass : page.passes()) {
    for (const v1::MetaTag& tag : pass->facts.meta_tags()) {
      if (tag.name() == "viewport" && !tag.content().empty()) last = &tag;
    }
  }
  return last;
}

void ViewportMissing(const AuditedPage& page, Reporter& report) {
  if (ViewportOf(page) == nullptr && !page.raw.facts.has_refresh_url() &&
      CanProveAbsence(page, report) && IsListComplete(page, "metaTags", report)) {
    report.Fail({});
  }
}

void ViewportNotResponsive(const AuditedPage& page, Reporter& report) {
  static constexpr LazyRE2 kFixedWidth = {R"((?i)(^|[\s,;])width\s*=\s*\d)"};
  static constexpr LazyRE2 kFollowsDevice = {
      R"((?i)(^|[\s,;])(width\s*=\s*device-width|initial-scale\s*=))"};
  if (!IsListComplete(page, "metaTags", report)) return;
  const v1::MetaTag* tag = ViewportOf(page);
  if (tag == nullptr) return;
  const bool is_fixed = RE2::PartialMatch(tag->content(), *kFixedWidth);
  if ((!is_fixed && RE2::PartialMatch(tag->content(), *kFollowsDevice)) ||
      !HasNoFailedRender(page, report))
    return;
  report.Fail({.message = is_fixed
                              ? "The viewport has a fixed width"
                              : "The viewport sets neither width=device-width nor initial-scale",
               .evidence = {{"viewport", tag->content()}}});
}

void CharsetMissing(const AuditedPage& page, Reporter& report) {
  if (page.seen.charset_source() != v1::CHARSET_SOURCE_GUESS) return;
  if (page.raw.facts.form().is_ascii()) return report.Fail({});
  report.Fail(
      {.message = "Nothing names the encoding, and the page has characters that depend on it",
       .severity = kWarning,
       .evidence = {{"guess", page.seen.charset()}}});
}

void CharsetMismatch(const AuditedPage& page, Reporter& report) {
  const v1::DocumentForm& form = page.raw.facts.form();
  if (!form.has_misdecoded_text()) return;
  const std::string& charset = page.seen.charset();
  report.Fail({.message = charset == "UTF-8"
                              ? "The page is declared as UTF-8, and has bytes of another encoding"
                              : absl::StrCat("The page is declared as ", charset,
                                             ", and is written in UTF-8"),
               .evidence = {{"charset", charset}, {"text", form.misdecoded_text()}}});
}

void DoctypeMissing(const AuditedPage& page, Reporter& report) {
  if (!page.raw.facts.form().has_doctype() &&
      web::MediaTypeOf(page.seen.content_type()) != "application/xhtml+xml") {
    report.Fail({});
  }
}

void DescriptionMultiple(const AuditedPage& page, Reporter& report) {
  for (const AuditedPass* pass : page.passes()) {
    if (pass->facts.descriptions_size() < 2) continue;
    std::map<std::string, std::set<std::string>> by_lang;
    for (const v1::MetaTag& tag : pass->facts.meta_tags()) {
      if (tag.name() != "description") continue;
      if (std::string text = NormalizeText(tag.content()); !text.empty()) {
        by_lang[absl::AsciiStrToLower(tag.lang())].insert(std::move(text));
      }
    }
    for (const auto& [lang, texts] : by_lang) {
      if (texts.size() < 2) continue;
      return report.Fail(
          {.message = absl::StrCat("The page has ", texts.size(), " different descriptions",
                                   pass == &page.raw ? "" : " after rendering"),
           .evidence = {
               {"descriptions", absl::StrCat("\"", absl::StrJoin(texts, "\", \""), "\"")}}});
    }
    IsListComplete(page, "metaTags", report);
  }
}

void DescriptionLong(const AuditedPage& page, Reporter& report) {
  const std::string& description = page.shown().description;
  const int length = CountCharacters(description);
  if (!HasNoFailedRender(page, report) || length <= report.Limit("max_characters")) return;
  report.Fail({.message = absl::StrCat("The description has ", length, " characters"),
               .evidence = {{"description", description}}});
}

}  // namespace

std::vector<Check> DocumentHeadChecks() {
  return {
      {.id = "viewport-missing",
       .severity = kWarning,
       .facts_version = runtime::kFactLists,
       .summary = "The page has no viewport tag",
       .why = "Phones lay it out for a desktop screen and shrink it until it cannot be read, "
              "and Google indexes what a phone sees.",
       .fix = "Add <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"> to "
              "the head.",
       .when = IsContentPage,
       .page = ViewportMissing},

      {.id = "viewport-not-responsive",
       .severity = kWarning,
       .facts_version = runtime::kFactLists,
       .summary = "The viewport does not follow the width of the screen",
       .why = "Visitors on a phone have to zoom in or scroll sideways.",
       .fix = "Set its content to \"width=device-width, initial-scale=1\", and let the layout "
              "adapt.",
       .when = IsContentPage,
       .page = ViewportNotResponsive},

      {.id = "charset-missing",
       .severity = kNotice,
       .needs = kServerHeaders,
       .facts_version = runtime::kContentAndResources,
       .summary = "Nothing names the page's encoding",
       .why = "Each browser and crawler guesses, and a wrong guess garbles titles and text. The "
              "finding is a warning if the page has more than ASCII.",
       .fix = "Start the head with <meta charset=\"utf-8\">, or add the charset to the "
              "Content-Type header.",
       .when = IsContentPage,
       .page = CharsetMissing},

      {.id = "charset-mismatch",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "The page is not written in the encoding that it declares",
       .why = "Accents and symbols come out garbled, in search results too, and the words that "
              "have them match no query.",
       .fix = "Save and serve everything as UTF-8. The header wins over the meta tag, and a "
              "database connection has an encoding of its own.",
       .when = IsContentPage,
       .page = CharsetMismatch},

      {.id = "doctype-missing",
       .severity = kNotice,
       .facts_version = runtime::kContentAndResources,
       .summary = "The page does not start with a doctype",
       .why = "Browsers and rendering crawlers then use quirks mode, in which layout and some "
              "scripts behave differently.",
       .fix = "Make <!doctype html> the first thing in the response, before any other output.",
       .when = IsContentPage,
       .page = DoctypeMissing},

      {.id = "description-multiple",
       .severity = kWarning,
       .facts_version = runtime::kFactLists,
       .summary = "The page has several different meta descriptions",
       .why = "A search engine may show any of them, or run them together.",
       .fix = "Let only one of the theme, the plugin and the page write the description.",
       .when = IsContentPage,
       .page = DescriptionMultiple},

      {.id = "description-long",
       .severity = kNotice,
       .summary = "The meta description is too long for a search result",
       .why = "Its end is cut off, and with it whatever was saved for last.",
       .fix = "Put the point first, and stop after a sentence or two.",
       .thresholds = {{"max_characters", 160}},
       .when = IsContentPage,
       .page = DescriptionLong},
  };
}

}  // namespace parallax::auditor
