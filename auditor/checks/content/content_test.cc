#include <string>

#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(Content, OnlyDistinctIndexablePagesAreDuplicates) {
  SiteCases c("Content");
  const std::string versions = Hreflang("en-us", "/a") + Hreflang("en-gb", "/b");
  for (const bool is_title : {true, false}) {
    c.Of(is_title ? "title-duplicate" : "description-duplicate");
    const auto tag = is_title ? Title : Description;
    const auto one = [&] { return S().Page("/a").Both(tag("Same text")); };
    const auto two = [&] { return one().Page("/b").Both(tag("Same  text")); };
    c.Expect("Equal", two().Page("/c").Both(tag("Other")), "/a /b");
    c.Expect("Empty", S().Page("/a").Both(tag("")).Page("/b").Both(tag("")));
    c.Expect("Noindex", two().Noindex());
    c.Expect("Canonicalised", two().Both(Canonical("/a")));
    c.Expect("OnePageByTwoWays", one().Page("/a").From("/old").Both(tag("Same text")));
    c.Expect("Alternates", two().Both(versions));
    c.Expect("AlternatesAndAnother", two().Both(versions).Page("/c").Both(tag("Same text")),
             "/a /b /c");
    c.Expect("MarkedPagination", one().Page("/a/2").Both(tag("Same text") + "is_paginated: true"));
    c.Expect("ChaptersOfAManual", two().Both("is_paginated: true"), "/a /b");
    c.Expect("NumberedPagination", one().Page("/a?page=2").Both(tag("Same text")));
    c.Expect("Shell", two().Unrendered(), "?");
    c.Expect("TextInTheHtml", two().Text(30).Unrendered(), "/a /b");
    c.Expect("SetApartByScripts", two().Rendered(tag("Own")));
  }

  c.Of("content-duplicate");
  const auto with = [] { return S().Page("/a").Text(100).Page("/b"); };
  c.Expect("Equal", with().Text(100).Page("/c").Text(100, 1), "/a /b");
  c.Expect("Similar", with().Text(100, 0, 12), "/a:notice /b:notice");
  c.Expect("EqualAndSimilar", with().Text(100).Page("/c").Text(100, 0, 3), "/a /b /c:notice");
  c.Expect("EqualInAnotherFactsVersion", with().Text(100).With("facts_version: 2"), "?");
  c.Expect("SimilarInAnotherFactsVersion", with().Text(100, 0, 3).With("facts_version: 2"), "?");
  c.Expect("EqualWithinOneOfTwoFactsVersions",
           with().Text(100).Page("/c").Text(100).With("facts_version: 2"), "/a /b ?");
  c.Expect("FirstFactsVersionWrittenOrNot", with().Text(100).With("facts_version: 1"), "/a /b");
  c.Expect("LessSimilar", with().Text(100, 0, 13));
  c.Expect("Short", S().Page("/a").Text(49).Page("/b").Text(49));
  c.Expect("TextInTheHtml", with().Text(100).Unrendered(), "/a /b");
  c.Expect("RenderedApart", with().Text(100).Rendered().Text(200, 1));
  c.Expect("Alternates", with().Text(100).Both(versions));
  c.Expect("SimilarAlternates", with().Text(100, 0, 2).Both(versions));
}

}  // namespace
}  // namespace parallax::auditor
