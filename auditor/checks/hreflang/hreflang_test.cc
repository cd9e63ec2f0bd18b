#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(SitemapEntries, HreflangIsHeldToTheRulesOfPages) {
  const auto listed = [](const std::string& lang, const std::string& href) {
    return SitemapEntries(
        absl::StrCat("url: 'https://shop.example/sitemap.xml' pages { url: 'https://shop.example/' "
                     "alternates { lang: '",
                     lang, "' written_href: '", href, "' } }"));
  };
  const Verdicts sound = listed("en-GB", "https://shop.example/");
  ExpectOutcomes(
      "hreflang-invalid-code",
      {{"void", listed("en-UK", "https://shop.example/"), "error"}, {"sound", sound, kPasses}});
  ExpectOutcomes("hreflang-unusable-annotation",
                 {{"relative", listed("de", "/de/"), "error"}, {"sound", sound, kPasses}});
}

TEST(Hreflang, ThePagesOfAClusterMustAgree) {
  SiteCases c("hreflang");
  const std::string en = Hreflang("en", "/en");
  const std::string de = Hreflang("de", "/de");
  const auto english = [&] { return S().Page("/en").Both(en + de); };
  const auto listed = [](const char* path, const char* code, const char* target) {
    return absl::StrCat("sitemap_chunks { url: '@/s.xml' pages { url: '@", path,
                        "' alternates { lang: '", code, "' href: '@", target, "' } } }");
  };
  const std::string header =
      "hreflang_attributes { lang: 'en' href: '@/en' place: PLACE_HTTP_HEADER }";

  c.Of("hreflang-missing-self");
  c.Expect("Omitted", S().Page("/en").Both(de), "/en");
  c.Expect("InHeader", S().Page("/en").Both(de).With(header));
  c.Expect("InSitemap", S().Page("/en").Both(de).Records(listed("/en", "en", "/en")));
  c.Expect("Canonicalised", S().Page("/en?a").Both(en + de + Canonical("/en")));
  c.Expect("Cut", S().Page("/en").Both(de).With("omitted: 'rawPass.hreflangs'"), "?");

  c.Of("hreflang-missing-return");
  c.Expect("Omitted", english().Page("/de").Both(de), "/en");
  c.Expect("Unfetched", english(), "?");
  c.Expect("ByHeader", english().Page("/de").With(header));
  c.Expect("BySitemap", english().Page("/de").Records(listed("/de", "en", "/en")));
  c.Expect("ByScript", english().Page("/de").Rendered(en));
  c.Expect("RemovedByScript", english().Page("/de").Both(en).Rendered(), "/en");
  c.Expect("NonCanonicalSource", english().Both(Canonical("/")).Page("/de"));
  c.Expect("DeadTarget", english().Status("/de", 404));
  c.Expect("FailedRender", english().Page("/de").Unrendered(v1::RENDER_STATUS_FAILED), "?");

  c.Of("hreflang-conflict");
  c.Expect("TwoUrls", english().Both(Hreflang("DE", "/at")), "/en");
  c.Expect("AgainstSitemap", english().Records(listed("/en", "de", "/at")), "/en");
  c.Expect("ReplacedByScript", english().Rendered(en + Hreflang("de", "/at")));
  c.Expect("TwoSpellings", english().Both(Hreflang("de", "/d%65")));
  c.Expect("SeveralCodes", english().Both(Hreflang("de-at", "/de")));
  c.Expect("Repeats", english().Both(de).Records(listed("/en", "de", "/de")));

  c.Of("hreflang-target-unusable");
  c.Expect("NotFound", english().Status("/de", 404), "/en");
  c.Expect("Noindex", english().Page("/de").Noindex(), "/en");
  c.Expect("Disallowed", english().Page("/de").Blocked(), "/en");
  c.Expect("Canonicalised", english().Page("/de").Both(Canonical("/en")), "/en");
  c.Expect("Redirected", english().Page("/de/").From("/de"), "/en:warning");
  c.Expect("RedirectingDefault",
           S().Page("/en").Both(en + Hreflang("x-default", "/")).Page("/en").From("/", 302));
  c.Expect("Unfetched", english(), "?");

  c.Of("hreflang-missing-x-default");
  c.Expect("OncePerCluster", english().Page("/de").Both(en + de), "/de");
  c.Expect("OnAnotherMember", english().Page("/de").Both(en + Hreflang("X-Default", "/en")));
  c.Expect("OneLocale", S().Page("/en").Both(en));
  c.Expect("NoAnnotations", S().Page("/"));
}

}  // namespace
}  // namespace parallax::auditor
