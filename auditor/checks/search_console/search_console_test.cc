#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/response_cases.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

// A home page, and a table in which "/a" has clicks.
TestSite Clicked(int clicks = 5, absl::string_view links = "") {
  return TestSite()
      .Options("search_console_id: 'table'")
      .Records(
          absl::StrCat("search_traffic { rows { url: '@/a' impressions: 9 clicks: ", clicks, "} }"))
      .Page("/", links);
}

TEST(SearchConsole, UrlsWithClicksMustWorkAndHaveLinks) {
  SiteCases c("Search Console");
  c.Of("search-console-page-broken");
  c.Expect("NotFound", Clicked().Status("/a", 404), "/a");
  c.Expect("ServerError", Clicked().Status("/a", 500), "/a");
  c.Expect("AfterARedirect", Clicked().Status("/b", 410).From("/a"), "/a");
  c.Expect("Loop", Clicked().Status("/a", 0).With(Error("REDIRECT_LOOP")), "/a");
  c.Expect("DeadDomain",
           Clicked().Status("https://gone.example/", 0).From("/a").With("no_such_host: true"),
           "/a");
  c.Expect("AnotherSitesRefusal", Clicked().Status("https://other.example/", 403).From("/a"));
  c.Expect("NoClicks", Clicked(0).Status("/a", 404));
  c.Expect("RedirectToAGoodPage", Clicked().Page("/b").From("/a"));
  c.Expect("Login", Clicked().Status("/a", 401));
  c.Expect("RateLimit", Clicked().Status("/a", 429), "?");
  c.Expect("Unfetched", Clicked(), "?");
  c.Expect("NoTable", TestSite().Page("/"), "?");

  c.Of("search-console-page-non-indexable");
  c.Expect("Noindex", Clicked().Page("/a").Noindex(), "/a");
  c.Expect("Disallowed", Clicked().Status("/a", 0).With(Error("BLOCKED_BY_ROBOTS")).Blocked(),
           "/a");
  c.Expect("Canonicalised", Clicked().Page("/a").Both(Canonical("/")), "/a:warning");
  c.Expect("NoClicks", Clicked(0).Page("/a").Noindex());
  c.Expect("Redirect", Clicked().Page("/b").Noindex().From("/a"));
  c.Expect("Broken", Clicked().Status("/a", 404).Blocked());
  c.Expect("Unfetched", Clicked(), "?");

  c.Of("search-console-page-orphan");
  c.Expect("Unlinked", Clicked().Page("/a", "/"), "/a");
  c.Expect("LinkedByScript", Clicked(5, "js:/a").Page("/a"));
  c.Expect("Seed", Clicked().Page("/a").With(kSeed));
  c.Expect("Redirect", Clicked().Page("/b").From("/a"));
  c.Expect("Noindex", Clicked().Page("/a").Noindex());
  c.Expect("Incomplete", Clicked().Page("/a").Incomplete(), "?");
  c.Expect("UnrenderedScripts", Clicked().Unrendered().Page("/a"), "?");
}

}  // namespace
}  // namespace parallax::auditor
