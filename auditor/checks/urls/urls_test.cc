#include <string>

#include "auditor/testing/check_cases.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TestSite Copies(const char* a, const char* b) {
  return S().Page(a).Both(Title("Boots")).Text(80).Page(b).Both(Title("Boots")).Text(80);
}

void ExpectTwinVerdicts(SiteCases& c) {
  struct Kind {
    const char* check;
    const char* a;
    const char* b;
  };
  for (const auto& [check, a, b] :
       {Kind{"url-case-twin", "/A", "/a"}, Kind{"url-case-twin", "/%C3%89", "/%C3%A9"},
        Kind{"url-slash-twin", "/a", "/a/"}, Kind{"url-slash-twin", "/a//b", "/a/b"},
        Kind{"url-index-twin", "/a/", "/a/index.php"},
        Kind{"url-parameter-twin", "/a", "/a?ref=b"}}) {
    c.Of(check);
    c.Expect("Equal", Copies(a, b), std::string(a) + " " + b);
    c.Expect("OtherText", Copies(a, b).Text(80, 1));
    c.Expect("OtherTitle", S().Page(a).Text(80).Page(b).Both(Title("Hats")).Text(80));
    c.Expect("Canonicalised", Copies(a, b).Both(Canonical(a)));
    c.Expect("Redirected", Copies(a, a).From(b));
    c.Expect("Shells", S().Page(a).Unrendered().Text(3).Page(b).Unrendered().Text(3), "?");
    c.Expect("DifferInMore", Copies("/A/?x", "/a"));
    for (const char* duplicate : {"title-duplicate", "content-duplicate"}) {
      c.Of(duplicate);
      c.Expect("Twins", Copies(a, b));
    }
  }
  c.Of("url-case-twin");
  c.Expect("CaseOfEscapes", Copies("/%c3%a9", "/%C3%A9"));
  c.Of("title-duplicate");
  c.Expect("TwinsAndAThird", Copies("/a", "/a/").Page("/b").Both(Title("Boots")), "/a /a/ /b");
}

TEST(Urls, APageHasOneAndItsCanonicalHoldsItsText) {
  SiteCases c("URLs and indexing");
  ExpectTwinVerdicts(c);

  const auto names = [](const char* path, const char* canonical) {
    return S().Page(path).Both(Canonical(canonical)).Text(100);
  };
  c.Of("canonical-to-unrelated-page");
  c.Expect("OtherText", names("/a", "/b").Page("/b").Text(100, 1), "/a");
  c.Expect("MuchTheSame", names("/a", "/b").Page("/b").Text(100, 0, 60));
  c.Expect("PartOfALongerText", names("/a", "/b").Page("/b").Text(900, 0, 114));
  c.Expect("FarLongerText", names("/a", "/b").Page("/b").Text(5000, 1), "?");
  c.Expect("Short", names("/a", "/b").Text(49).Page("/b").Text(100, 1));
  c.Expect("Print", names("/b/print", "/b").Page("/b").Text(100, 1));
  c.Expect("Amp", names("/a", "/b").Both("form { is_amp: true }").Page("/b").Text(100, 1));
  c.Expect("OtherQuery", names("/b?colour=red", "/b").Page("/b").Text(100, 1));
  c.Expect("Pagination", names("/b/page/2", "/b").Page("/b").Text(100, 1));
  c.Expect("NoindexTarget", names("/a", "/b").Page("/b").Text(100, 1).Noindex());
  c.Expect("Unfetched", names("/a", "/b"), "?");
  c.Expect("Shell", names("/a", "/b").Page("/b").Unrendered().Text(3, 1), "?");

  c.Of("pagination-canonical-to-first");
  const auto listing = [&](const char* path, const char* first) {
    return names(path, first).Page(first).Text(100, 1);
  };
  c.Expect("Parameter", listing("/l?a=b&paged=2", "/l?a=b"), "/l?a=b&paged=2");
  c.Expect("Segments", listing("/l/page/3/", "/l/"), "/l/page/3/");
  c.Expect("FirstPage", listing("/l?page=1", "/l"));
  c.Expect("Self", names("/l?page=2", "/l?page=2"));
  c.Expect("ViewAll", listing("/l?page=2", "/l?view=all"));
  c.Expect("IgnoredParameter", listing("/l?page=2", "/l").Text(100));
  c.Expect("Unfetched", names("/l?page=2", "/l"), "?");
}

TEST(Urls, ACanonicalKeepsToHttps) {
  const auto tag = [](const std::string& written, const std::string& url) {
    return Observed().Both("canonicals { place: PLACE_HEAD written_href: '" + written + "' url: '" +
                           url + "' }");
  };
  const std::string plain = "http://shop.example/page";
  ExpectOutcomes(
      "canonical-to-http",
      {{"tag", VerdictsOn(tag(plain, plain)), "warning"},
       {"header", VerdictsOn(Observed().With("link_header: '<" + plain + ">; rel=canonical'")),
        "warning"},
       {"http page", VerdictsOn(tag(plain, plain).With("url: '" + plain + "'")), kPasses},
       {"relative to an http base", VerdictsOn(tag("/page", plain)), kPasses},
       {"other host", VerdictsOn(tag("http://b.example/", "http://b.example/")), kPasses}});
}

TEST(Urls, AnExpiryIsComparedWithTheTimeOfTheCrawl) {
  const auto in_2023 = [] { return Observed().With("observed_at { seconds: 1700000000 }"); };
  const auto tag = [&](const std::string& rules) {
    return VerdictsOn(in_2023().Both(Robots(rules)));
  };
  const auto header = [&](const std::string& rules) {
    return VerdictsOn(in_2023().With("x_robots_tag_lines: '" + rules + "'"));
  };
  ExpectOutcomes(
      "unavailable-after-passed",
      {{"ISO 8601", tag("follow, unavailable_after: 2020-06-25T10:00:00+02:00"), "warning"},
       {"RFC 822", header("unavailable_after: Thu, 25 Jun 2020 15:00:00 PST, noarchive"),
        "warning"},
       {"RFC 850", header("googlebot: unavailable_after: Thursday, 25-Jun-20 15:00:00 GMT"),
        "warning"},
       {"RFC 850 with a century", tag("unavailable_after: 25-Jun-2020 15:00:00 EST"), "warning"},
       {"future", tag("unavailable_after: 2024-06-25"), kPasses},
       {"no date", tag("unavailable_after: soon"), kPasses},
       {"other bot", header("bingbot: unavailable_after: Thu, 25 Jun 2020 15:00:00 GMT"), kPasses},
       {"noindex", tag("noindex, unavailable_after: 2020-06-25"), kPasses}});
}

}  // namespace
}  // namespace parallax::auditor
