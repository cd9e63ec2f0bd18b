#include "auditor/checks/html/language.h"

#include <optional>
#include <set>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "re2/re2.h"
#include "unicode/locid.h"
#include "unicode/uloc.h"

namespace parallax::auditor {
namespace {

bool IsListedLanguage(const std::string& code) {
  static const auto& codes = *[] {
    auto* listed = new absl::flat_hash_set<std::string>;
    for (const char* const* each = uloc_getISOLanguages(); *each != nullptr; ++each)
      listed->insert(*each);
    return listed;
  }();
  return codes.contains(code);
}

std::string CurrentCode(const std::string& code) {
  return icu::Locale::createCanonical(code.c_str()).getLanguage();
}

// ICU lists the common languages, and knows of more: by a newer code, or by their usual script.
bool IsKnownLanguage(const std::string& code) {
  if (IsListedLanguage(code) || IsListedLanguage(CurrentCode(code))) return true;
  icu::Locale locale(code.c_str());
  UErrorCode error = U_ZERO_ERROR;
  locale.addLikelySubtags(error);
  return U_SUCCESS(error) && *locale.getScript() != '\0';
}

// The lower-case language of a BCP 47 tag; nothing if it is no such tag, or the language is
// unknown.
std::optional<std::string> LanguageOf(absl::string_view tag) {
  static constexpr LazyRE2 kTag = {
      R"(([a-z]{2,3})(-[a-z]{3})?(-[a-z]{4})?(-([a-z]{2}|\d{3}))?(-([a-z\d]{5,8}|\d[a-z\d]{3}))*)"
      R"((-[a-wyz\d](-[a-z\d]{2,8})+)*(-x(-[a-z\d]{1,8})+)?)"};
  std::string language;
  if (!RE2::FullMatch(absl::AsciiStrToLower(absl::StripAsciiWhitespace(tag)), *kTag, &language) ||
      !IsKnownLanguage(language)) {
    return std::nullopt;
  }
  return language;
}

// "iw" is "he", and Norwegian goes by three codes.
bool IsSameLanguage(const std::string& a, const std::string& b) {
  const auto unified = [](const std::string& code) {
    return CurrentCode(code == "no" || code == "nn" ? "nb" : code);
  };
  return a == b || unified(a) == unified(b);
}

const std::string& LangOf(const AuditedPage& page) { return page.shown().facts.form().lang(); }

void LangMissing(const AuditedPage& page, Reporter& report) {
  if (LangOf(page).empty() && CanProveAbsence(page, report)) report.Fail({});
}

void LangInvalid(const AuditedPage& page, Reporter& report) {
  const std::string& lang = LangOf(page);
  if (lang.empty() || LanguageOf(lang) || !HasNoFailedRender(page, report)) return;
  report.Fail({.message = absl::StrCat("\"", lang, "\" is not a language tag"),
               .evidence = {{"lang", lang}}});
}

void LangMismatch(const AuditedPage& page, Reporter& report) {
  const std::vector<const v1::HreflangAttribute*> annotations = page.HreflangsOf(page.shown());
  if (annotations.empty()) return;
  const std::optional<std::string> declared = LanguageOf(LangOf(page));
  if (!declared) return;
  std::set<std::string> codes;
  for (const v1::HreflangAttribute* annotation : annotations) {
    if (!IsSameUrl(annotation->href(), page.url())) continue;
    const std::optional<std::string> language = LanguageOf(annotation->lang());
    if (!language) continue;
    if (IsSameLanguage(*language, *declared)) return;
    codes.insert(annotation->lang());
  }
  // Scripts that fill a shell often set its language too.
  if (codes.empty() || !CanProveAbsence(page, report)) return;
  const std::string listed = absl::StrJoin(codes, ", ");
  report.Fail({.message = absl::StrCat("lang is \"", LangOf(page),
                                       "\", and hreflang says that the page is in ", listed),
               .evidence = {{"lang", LangOf(page)}, {"hreflang", listed}}});
}

}  // namespace

std::vector<Check> LanguageChecks() {
  return {
      {.id = "html-lang-missing",
       .severity = kNotice,
       .facts_version = runtime::kContentAndResources,
       .summary = "The page does not declare its language",
       .why = "Screen readers, translation and hyphenation then have to guess, and Bing reads "
              "it as a sign of the audience.",
       .fix = "Add it to the root element: <html lang=\"en\">.",
       .when = IsContentPage,
       .page = LangMissing},

      {.id = "html-lang-invalid",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "The page's lang is not a language tag",
       .why = "Browsers and crawlers disregard a value that they cannot read, such as a locale "
              "name or a country code.",
       .fix = "Write a language code, and if needed a script or region after a hyphen: ja, "
              "en-US, zh-Hant.",
       .when = IsContentPage,
       .page = LangInvalid},

      {.id = "html-lang-mismatch",
       .severity = kWarning,
       .facts_version = runtime::kContentAndResources,
       .summary = "lang and hreflang name different languages for the page",
       .why = "One of the two is wrong. Either the page is offered to the wrong audience, or it "
              "is read out and translated as another language.",
       .fix = "Set both from the page's locale, instead of fixing lang in the layout.",
       .when = IsContentPage,
       .page = LangMismatch},
  };
}

}  // namespace parallax::auditor
