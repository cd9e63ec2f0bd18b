#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "auditor/testing/observation_builder.h"
#include "auditor/testing/site_cases.h"
#include "auditor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::auditor {
namespace {

using S = TestSite;

TEST(Links, MustLeadToPagesAndReachThemAll) {
  SiteCases c("Links");
  const auto link = [] { return S().Page("/", "/a"); };
  c.Of("pagination-target-broken");
  const auto next = [](const char* url) {
    return S()
        .Page("/")
        .With("facts_version: 4")
        .Both(absl::StrCat("link_tags { rel: 'next' url: '", url, "' }"));
  };
  const auto probed = [&](int status) {
    return next("@/2").Records(Probe(
        "@/2", absl::StrCat("request { purpose: PROBE_PURPOSE_RESOURCE } status_code: ", status)));
  };
  c.Expect("Itself", next("@/"), "/");
  c.Expect("Requested", probed(404), "/");
  c.Expect("Crawled", next("@/2").Status("/2", 410).With("facts_version: 4"), "/");
  c.Expect("FirstPage", probed(200));
  c.Expect("NoTags", S().Page("/").With("facts_version: 4"));
  c.Expect("Unfetched", next("@/2"), "?");

  c.Of("link-internal-broken");
  c.Expect("OncePerTarget", S().Page("/", "/a /x").Page("/a", "/x").Status("/x", 404), "/x");
  c.Expect("FromAScript", S().Page("/", "js:/x").Status("/x", 410), "/x");
  c.Expect("KnownAsTheEndOfARedirect", link().Status("/a", 404).From("/old"), "/a");
  c.Expect("RedirectToAnError", link().Status("/x", 404).From("/a"));
  c.Expect("Cloudflare", S().Page("/", "/cdn-cgi/l/e").Status("/cdn-cgi/l/e", 404));
  c.Expect("InTheSpellingThatWasRequested", S().Page("/", "/%7Ea /%7ea").Status("/~a", 404), "/~a");
  c.Expect("InAnotherSpelling", S().Page("/", "/caf%C3%A9").Status("/caf%c3%a9", 404),
           "/caf%c3%a9");
  c.Expect("Login", link().Status("/a", 401));
  c.Expect("RateLimit", link().Status("/a", 429), "?");
  c.Expect("Challenge", link().Status("/a", 403).With("bot_challenge: true"), "?");
  c.Expect("Unfetched", link(), "?");
  c.Expect("Unlinked", S().Page("/").Status("/x", 404));
  c.Expect("Off", link().Status("/a", 404).Options(
                      "audit { checks { key: 'link-internal-broken' value { off: true } } }"));

  c.Of("link-external-broken");
  const auto probed = [](const char* fields) {
    return S()
        .Page("/", "https://b.example/")
        .Options("check_external: true")
        .Records(Probe("https://b.example/", fields));
  };
  c.Expect("NotFound", probed("status_code: 404"), "https://b.example/");
  c.Expect("Gone", probed("status_code: 410"), "https://b.example/");
  c.Expect("NoSuchHost",
           probed("fetch_error: 'dns' "
                  "fetch_error_kind: FETCH_ERROR_KIND_DNS no_such_host: true"),
           "https://b.example/");
  c.Expect("Alive", probed("status_code: 200"));
  for (const char* status : {"401", "403", "405", "429", "999"}) {
    c.Expect(status, probed(absl::StrCat("status_code: ", status).c_str()), "?");
  }
  c.Expect("Timeout",
           probed("fetch_error: 'timeout' "
                  "fetch_error_kind: FETCH_ERROR_KIND_TIMEOUT"),
           "?");
  c.Expect("NotAskedFor", S().Page("/", "https://b.example/"), "?");

  c.Of("page-reachable-only-via-js");
  const auto menu = [] {
    return S().Page("/", "/a js:/js").Page("/js", "/behind").Page("/behind");
  };
  c.Expect("AndWhatLiesBehind", menu().Page("/a"), "/behind /js");
  c.Expect("ThroughARedirect", S().Page("/", "js:/old").Page("/new").From("/old"), "/new");
  c.Expect("RawPath", menu().Page("/a", "/js"));
  c.Expect("RawPathThroughARedirect", menu().Page("/js", "/behind").From("/a"));
  c.Expect("RawPathThroughARefresh", menu().Page("/a").With("client_redirect: '@/js'"));
  c.Expect("Noindex", S().Page("/", "js:/js").Page("/js").Noindex());
  c.Expect("Incomplete", menu().Page("/a").Incomplete(), "?");
  c.Expect("Excludes", menu().Options("exclude: 'a'"), "/behind /js");
  c.Expect("UnreadPage", menu().Status("/a", 429), "/behind /js ?");
  c.Expect("CutLinks", menu().Page("/a").With("omitted: 'internalLinks'"), "/behind /js");

  c.Of("page-too-deep");
  const auto chain = [] {
    return S().Page("/", "/1").Page("/1", "/2").Page("/2", "/3").Page("/3", "/4");
  };
  const auto deep = [&] { return chain().Page("/4", "/5").Page("/5"); };
  c.Expect("Five", deep(), "/5");
  c.Expect("BesideAFailedRender", deep().Page("/f").Unrendered(v1::RENDER_STATUS_FAILED), "/5 ?");
  c.Expect("RedirectHops", chain().Page("/moved").From("/4"));
  c.Expect("ShortcutFoundLate", deep().With("depth: 5").Page("/1", "/2 js:/5"));
  c.Expect("List", deep().Options("list: true"), "?");
  c.Expect("Incomplete", deep().Incomplete(), "?");
  c.Expect("NoHome", S().Page("/a").With("discovery: DISCOVERY_SEED"), "?");
  c.Expect("OwnLimit", deep().Options(R"(audit { checks { key: 'page-too-deep' value {
                                        thresholds { key: 'max_depth' value: 3 } } } })"),
           "/4 /5");
}

TEST(Links, AVerdictCountsTheFailedBlockedAndExcludedPages) {
  const Verdicts verdicts = S().Page("/", "/failed /blocked /excluded")
                                .Status("/failed", 500)
                                .Status("/blocked", 0)
                                .With("fetch_error_kind: FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS")
                                .Page("/orphan")
                                .Sitemap("/orphan")
                                .Run("/no/such/folder")
                                .verdicts;
  const auto orphan = std::ranges::find_if(verdicts.found, [](const Verdicts::Found& found) {
    return found.finding.check_id() == "sitemap-orphan";
  });
  ASSERT_NE(orphan, verdicts.found.end());
  EXPECT_EQ(orphan->finding.evidence().at("unreadPages"), "3");
}

}  // namespace
}  // namespace parallax::auditor
