#include <string>
#include <vector>

#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

Observed Current(const char* path = "/page") { return Observed(path).With(WithCurrentFacts()); }
Verdicts Both(const std::string& fields) { return VerdictsOn(Current().Both(fields)); }
Verdicts Unrendered(const std::string& fields) {
  return VerdictsOn(Current().Raw(fields).NotRendered(v1::RENDER_STATUS_DISABLED));
}
Verdicts NotHtml() { return VerdictsOn(Current().NotHtml()); }

std::string Meta(const std::string& name, const std::string& content,
                 const std::string& lang = "") {
  return "meta_tags { name: '" + name + "' content: '" + content + "' lang: '" + lang + "' } ";
}

TEST(Html, TheViewportFollowsTheScreen) {
  const auto viewport = [](const std::string& content) { return Both(Meta("viewport", content)); };
  ExpectOutcomes(
      "viewport-missing",
      {{"none", Both(""), "warning"},
       {"empty", viewport(""), "warning"},
       {"added by a script", VerdictsOn(Current().Rendered(Meta("viewport", "width=1"))), kPasses},
       {"refresh", VerdictsOn(Current().With("client_redirect: 'https://shop.example/'")), kPasses},
       {"not HTML", NotHtml(), kPasses},
       {"shell", Unrendered(""), kNotEvaluated},
       {"cut", VerdictsOn(Current().With("omitted: 'metaTags'")), kNotEvaluated},
       {"older facts", VerdictsOn(Observed()), kNotEvaluated}});
  ExpectOutcomes("viewport-not-responsive",
                 {{"fixed", viewport("initial-scale=1, width=1024"), "warning"},
                  {"neither", viewport("user-scalable=no"), "warning"},
                  {"loosely written", viewport("maximum-scale=2 ;WIDTH = device-width"), kPasses},
                  {"scale alone", viewport("initial-scale=1"), kPasses},
                  {"no tag", Both(""), kPasses}});
}

TEST(Html, LangIsAKnownLanguageThatHreflangAgreesWith) {
  const auto lang = [](const std::string& tag, const std::string& more = "") {
    return Both("form { lang: '" + tag + "' } " + more);
  };
  ExpectOutcomes(
      "html-lang-missing",
      {{"none", lang(""), "notice"},
       {"set by a script", VerdictsOn(Current().Rendered("form { lang: 'de' }")), kPasses},
       {"not HTML", NotHtml(), kPasses},
       {"older facts", VerdictsOn(Observed()), kNotEvaluated}});
  std::vector<CheckCase> tags;
  for (const char* tag : {"en_US", "english", "jp", "cz-CZ", "zzz", "en-", "de,en", "x-default"})
    tags.push_back({tag, lang(tag), "warning"});
  for (const char* tag : {"EN-us", "zh-Hant", "es-419", "fil", "", "iw", "cmn-Hans", "de-CH-1996",
                          "en-x-pirate", "und", "ckb"}) {
    tags.push_back({tag, lang(tag), kPasses});
  }
  ExpectOutcomes("html-lang-invalid", tags);
  const auto own = [](const char* code) { return Hreflang(code, "/page"); };
  ExpectOutcomes("html-lang-mismatch",
                 {{"other language", lang("en", own("de") + Hreflang("en", "/en")), "warning"},
                  {"one of several", lang("en", own("de") + own("EN")), kPasses},
                  {"other region", lang("en-US", own("en-GB")), kPasses},
                  {"other script", lang("zh-Hans", own("zh-Hant")), kPasses},
                  {"only x-default", lang("en", own("x-default")), kPasses},
                  {"no self entry", lang("en", Hreflang("de", "/de")), kPasses},
                  {"invalid lang", lang("en_US", own("de")), kPasses},
                  {"invalid code", lang("en", own("de_DE")), kPasses},
                  {"Norwegian", lang("no", own("nb")), kPasses},
                  {"older code", lang("iw", own("he")), kPasses}});
}

TEST(Html, TheBytesAreDeclared) {
  const auto named_by = [](const std::string& source, const std::string& form = "") {
    return VerdictsOn(Current().With("charset_source: CHARSET_SOURCE_" + source).Raw(form));
  };
  ExpectOutcomes("charset-missing",
                 {{"ASCII", named_by("GUESS", "form { is_ascii: true }"), "notice"},
                  {"beyond ASCII", named_by("GUESS"), "warning"},
                  {"mark", named_by("BYTE_ORDER_MARK"), kPasses},
                  {"header", named_by("HEADER"), kPasses},
                  {"meta tag or XHTML", named_by("DOCUMENT"), kPasses}});
  ExpectOutcomes("charset-mismatch",
                 {{"garbled", Both("form { misdecoded_text: 'cafÃ©' }"), "warning"},
                  {"sound", Both(""), kPasses}});
  ExpectOutcomes(
      "doctype-missing",
      {{"none", Both(""), "notice"},
       {"present", VerdictsOn(Current().Raw("form { has_doctype: true }")), kPasses},
       {"XHTML", VerdictsOn(Current().With("content_type: 'application/xhtml+xml'")), kPasses},
       {"older facts", VerdictsOn(Observed()), kNotEvaluated}});
}

TEST(Html, ThereIsOneShortDescription) {
  const auto tag = [](const std::string& text, const std::string& lang = "") {
    return Description(text) + Meta("description", text, lang);
  };
  ExpectOutcomes(
      "description-multiple",
      {{"two", Both(tag("A") + tag("B")), "warning"},
       {"in the HTML only", VerdictsOn(Current().Raw(tag("A") + tag("B"))), "warning"},
       {"one in each pass", VerdictsOn(Current().Raw(tag("A")).Rendered(tag("B"))), kPasses},
       {"equal or empty", Both(tag("A") + tag("A") + tag("")), kPasses},
       {"Twitter", Both(tag("A") + tag("A") + Meta("twitter:description", "B")), kPasses},
       {"languages", Both(tag("A", "en") + tag("B", "de")), kPasses}});
  ExpectOutcomes("description-long",
                 {{"161", Both(tag(std::string(161, 'a'))), "notice"},
                  {"160 in more bytes", Both(tag(std::string(159, 'a') + "é")), kPasses}});
}

TEST(Html, NothingUnfinishedOrBrokenIsShown) {
  const std::string undefined =
      Title("undefined | Shop") + "leftovers { title_placeholder: 'undefined' }";
  ExpectOutcomes(
      "placeholder-metadata",
      {{"title", Both(undefined), "warning"},
       {"description", Both(Title("React App") + "leftovers { description_placeholder: '{{a}}' }"),
        "warning"},
       {"starter", Both(Title("Create Next App")), "notice"},
       {"about a starter", Both(Title("Your first React App")), kPasses},
       {"in the URL", VerdictsOn(Current("/docs/undefined").Both(undefined)), kPasses},
       {"filled by a script", VerdictsOn(Current().Raw(undefined)), kPasses},
       {"unrendered", Unrendered(undefined), kNotEvaluated}});
  const std::string filler = "leftovers { filler_text: 'Lorem ipsum dolor' }";
  ExpectOutcomes("placeholder-text",
                 {{"filler", Both(filler), "notice"},
                  {"about filler", Both(filler + Title("What is Lorem Ipsum?")), kPasses}});
  const std::string php =
      "leftovers { php_error: 'Warning: a in b.php on line 3' } word_count: 500 ";
  const std::string failure = "leftovers { failure_notice: 'Could not connect to the database' } ";
  ExpectOutcomes(
      "error-message-in-page",
      {{"PHP", Both(php), "error"},
       {"article on PHP", Both(php + Title("Common PHP warnings")), kPasses},
       {"failure", Both(failure + "word_count: 49"), "error"},
       {"article on failures", Both(failure + "word_count: 50"), kPasses},
       {"with a 500", VerdictsOn(Current().Both(php).With("status_code: 500")), kNotEvaluated}});
}

}  // namespace
}  // namespace parallax::auditor
